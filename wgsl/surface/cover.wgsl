// The ground's colour, in gamma 2: the imagery while it is sharp, and a guess
// from height, slope and latitude where it is too coarse.

const SEA = vec3f(0.07, 0.16, 0.27);
const LOWLAND = vec3f(0.57, 0.60, 0.50);
const FOREST = vec3f(0.30, 0.38, 0.24);
const HEATH = vec3f(0.49, 0.45, 0.29);
const ROCK = vec3f(0.42, 0.40, 0.37);
const SNOW = vec3f(0.93, 0.94, 0.96);

fn ramp(low: f32, high: f32, value: f32) -> f32 {
    return saturate((value - low) * (1 / (high - low)));
}

// Returns the colour, and in its last component the confidence that it is water.
fn groundCover(textured: vec3f, texelPx: f32, heightM: f32, normal: vec3f, up: vec3f) -> vec4f {
    let looksWet = ramp(0.02, 0.08, textured.b - textured.g) * ramp(0.25, 0.12, textured.r);
    let looksDry = ramp(0.035, 0.08, textured.r - textured.g);
    let steepness = 1 - dot(normal, up);

    // The snow line falls from 4,900 m in the subtropics to the sea near 77°. It
    // lies higher in dry country and lower on slopes that face the pole.
    let snowLineM = min(4900, 7200 * (1 - up.z * up.z) - 380) + 1200 * looksDry;
    let overSnowLineM = heightM - snowLineM + 500 * (normal.z - up.z) * up.z;
    var land = mix(LOWLAND, FOREST, saturate(steepness * 9 + heightM / 4000) * ramp(50, 700, heightM));
    land = mix(land, textured * 0.85, looksDry);
    land = mix(land, HEATH, ramp(-1300, -700, overSnowLineM));
    land = mix(land, ROCK, saturate(ramp(-700, -250, overSnowLineM) + 0.8 * ramp(0.2, 0.42, steepness)));
    land = mix(land, SNOW, ramp(-420, -120, overSnowLineM - 3000 * steepness * steepness));

    let sea = abs(heightM) < 0.01 && looksWet > 0.3;
    let guessed = select(vec4f(land, 0), vec4f(SEA, 1), sea);
    let photographed = vec4f(max(textured, SEA * looksWet), looksWet);
    return mix(photographed, guessed, ramp(6, 40, texelPx));
}
