// Deferred shading: from a receiver and its visibility to a colour on the display.
// import common/air shadow/visibility view/lamps_$lamps

const SATURATION = 1.12;
// Enough to make out the night side.
const NIGHT_LIGHT = vec3f(0.0045, 0.0065, 0.0130);
const GROUND_BOUNCE = vec3f(0.095, 0.088, 0.08);
// With less ozone than the sky's, a low sun turns gold rather than pink.
const SUNLIGHT_EXTINCTION = 1.25 * RAYLEIGH + HAZE * 0.3;
// Nature's haze would dim the shadows of the next range, so it comes in full only towards the horizon.
const NEAR_HAZE_SHARE = 0.25;
const FULL_HAZE_AIR_M = 70000.0;

fn radianceAt(screen: Screen, receiver: Receiver, visibility: f32) -> vec3f {
    let surface = receiver.surface;
    let toSun = frame.toSun;
    let rayLength = length(screen.ray);
    let direction = screen.ray * (1 / rayLength);
    let air = unpackAir(textureSampleLevel(skyTable, linearSampler, skyTableUv(normalize(direction * SPHERE_FROM_WORLD)), 0));

    let sunZenithCos = dot(receiver.up, toSun);
    let sunlight = visibility * exp(-SUNLIGHT_EXTINCTION * airMassToSpace(receiver.heightM, sunZenithCos));
    let normalSunCos = dot(surface.normal, toSun);
    let levelness = dot(surface.normal, receiver.up);
    // The sky is brightest on the sun's side, and the ground gives some light back:
    // more from one side, so that two walls in shade still differ.
    let sunward = normalSunCos - levelness * sunZenithCos;
    let ambient = skyLight(sunZenithCos) * (0.75 + 0.25 * levelness) * (1 + sunward * (1.35 - 0.95 * abs(sunward)))
        + (1 - levelness) * saturate(2 * sunZenithCos) * (1 + 0.4 * dot(surface.normal, frame.lightX)) * GROUND_BOUNCE
        + NIGHT_LIGHT * (0.6 + 0.4 * levelness);
    // Rough ground is brighter under a grazing sun than the cosine says, which also keeps long shadows clear.
    let diffuse = saturate(normalSunCos) / (0.55 + 0.45 * saturate(normalSunCos));
    var radiance = surface.colour * surface.colour * (sunlight * diffuse + ambient + lampLight(receiver));

    let glintCos = saturate(dot(surface.normal, normalize(toSun - direction)));
    let glint = 1 / (1 + 90 * (1 - glintCos));
    radiance += f32(surface.kind == WATER) * 0.3 * glint * glint * sunlight;

    // The air between two heights, over the slope of the path between them.
    let distanceM = receiver.depthM * rayLength;
    let eyeHeightM = frame.eyeHeightM;
    let riseM = max(abs(receiver.heightM - eyeHeightM), 50);
    let lowM = min(receiver.heightM, eyeHeightM);
    let slope = min(riseM / distanceM, abs(dot(direction, receiver.up)) + 0.03);
    let trueAirM = SCALE_HEIGHT_M * airDensity(lowM) * (1 - airDensity(riseM)) / slope;
    let groundAirM = trueAirM * saturate(NEAR_HAZE_SHARE + trueAirM / FULL_HAZE_AIR_M);

    let disc = saturate((SUN_RADIUS - distance(direction, toSun)) / frame.detailSlope + 0.5);
    let transmittance = exp(-EXTINCTION * select(groundAirM, air.a * SCALE_HEIGHT_M, receiver.sky));
    return mix(air.rgb + NIGHT_LIGHT * 0.25, select(radiance, vec3f(disc * 400), receiver.sky), transmittance)
        + lampGlow(direction, distanceM);
}

// Returns the colour, and its luminance for the antialiasing pass.
fn shade(screen: Screen, receiver: Receiver, visibility: f32) -> vec4f {
    let radiance = radianceAt(screen, receiver, visibility);
    let exposed = max(mix(vec3f(luminance(radiance)), radiance, SATURATION), vec3f(0)) * frame.exposure;
    // The tone curve is linear in shade, with a soft shoulder that keeps sunlit snow from clipping.
    let inGamma2 = sqrt(exposed * inverseSqrt(1 + exposed * exposed));
    // This lifts the shade to a gamma of about 2.1.
    let colour = mix(inGamma2, sqrt(inGamma2), 0.07);
    return vec4f(colour + (receiver.noise - 0.5) * (1.0 / 255), luminance(colour));
}
