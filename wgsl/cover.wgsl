// The ground's colour, in gamma 2: the imagery while it is sharp, and a guess
// from height, slope and latitude where it is too coarse.

const SEA = vec3f(0.10, 0.20, 0.31);
const MEADOW = vec3f(0.50, 0.54, 0.42);
const FOREST = vec3f(0.30, 0.39, 0.25);
const HEATH = vec3f(0.55, 0.49, 0.36);
const ROCK = vec3f(0.49, 0.45, 0.42);
const SNOW = vec3f(0.93, 0.94, 0.96);

// Returns the colour, and in its last component how surely it is water.
fn groundCover(pictured: vec3f, picturePixelPx: f32, heightM: f32, levelness: f32, cosLat: f32) -> vec4f {
    let looksWet = smoothstep(0.0, 0.04, pictured.b - pictured.g) * step(pictured.r, 0.25);
    let looksDry = smoothstep(0.03, 0.12, pictured.r - pictured.g);
    let steepness = smoothstep(0.03, 0.30, 1 - levelness);

    // The snow line falls from 5,200 m in the subtropics to the sea near 78°.
    let aboveSnowLineM = heightM - min(5200, 8200 * cosLat * cosLat - 400);
    var land = mix(mix(MEADOW, FOREST, smoothstep(0.0, 0.5, steepness) * saturate(heightM / 400)), pictured, looksDry);
    land = mix(land, HEATH, smoothstep(-1800.0, -900.0, aboveSnowLineM));
    land = mix(land, ROCK, saturate(smoothstep(-900.0, -200.0, aboveSnowLineM) + steepness * steepness * 0.6));
    land = mix(land, SNOW, smoothstep(-150.0, 50.0, aboveSnowLineM - 650 * steepness));

    let sea = step(abs(heightM), 0.01) * step(-400, -aboveSnowLineM - 400);
    let guessed = mix(vec4f(land, 0), vec4f(SEA, 1), sea * max(looksWet, step(luminance(pictured), 0.3)));
    let photographed = vec4f(max(pictured * 1.1, SEA * looksWet), looksWet);
    return mix(photographed, guessed, smoothstep(6.0, 40.0, picturePixelPx));
}
