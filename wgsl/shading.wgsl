// From a receiver and its visibility to a colour on the display.

const SUN_RADIUS = 0.00465;
// Enough to make out the night side.
const NIGHT_LIGHT = vec3f(0.0045, 0.0065, 0.0130);
// Nature's haze would hide the shadows of a far range.
const HAZE_SHARE = 0.55;

fn shade(screen: Screen, receiver: Receiver, visibility: f32) -> vec3f {
    let surface = receiver.surface;
    let toSun = frame.toSun;
    let rayLength = length(screen.ray);
    let direction = screen.ray / rayLength;
    let air = textureSampleLevel(skyTable, linearSampler, skyTableUv(normalize(direction * SPHERE_FROM_WORLD)), 0);

    let sunZenithCos = dot(receiver.up, toSun);
    let sunlight = visibility * exp(-0.8 * EXTINCTION * airMassToSpace(receiver.heightM, sunZenithCos));
    let normalSunCos = dot(surface.normal, toSun);
    let levelness = dot(surface.normal, receiver.up);
    // The sky is brightest on the sun's side, and the ground gives some light back.
    let ambient = skyLight(sunZenithCos) * (0.62 + 0.38 * levelness + 0.3 * (normalSunCos - levelness * sunZenithCos))
        + (1 - levelness) * saturate(sunZenithCos) * vec3f(0.13, 0.11, 0.08)
        + NIGHT_LIGHT * (0.6 + 0.4 * levelness);
    var radiance = surface.colour * surface.colour * (sunlight * saturate(normalSunCos) + ambient);

    let glintCos = saturate(dot(surface.normal, normalize(toSun - direction)));
    let glint = 1 / (1 + 90 * (1 - glintCos));
    radiance += f32(surface.water) * 0.3 * glint * glint * sunlight;

    // The air between two heights, over the slope of the path between them.
    let distanceM = receiver.depthM * rayLength;
    let eyeHeightM = frame.eyeHeightM;
    let riseM = max(abs(receiver.heightM - eyeHeightM), 50);
    let lowM = min(receiver.heightM, eyeHeightM);
    let slope = min(riseM / distanceM, abs(dot(direction, receiver.up)) + 0.03);
    let groundAirM = HAZE_SHARE * SCALE_HEIGHT_M * airDensity(lowM) * (1 - airDensity(riseM)) / slope;

    let disc = saturate((SUN_RADIUS - distance(direction, toSun)) / frame.detailSlope + 0.5);
    let clearness = exp(-EXTINCTION * select(groundAirM, air.a * SCALE_HEIGHT_M, receiver.sky));
    return mix(air.rgb + NIGHT_LIGHT * 0.25, select(radiance, vec3f(disc * 400), receiver.sky), clearness);
}

// Returns the colour, and its luminance for the antialiasing pass.
fn display(screen: Screen, radiance: vec3f) -> vec4f {
    let exposed = radiance * frame.exposure;
    // A film-like curve with its gamma built in (Hejl and Burgess-Dawson 2010).
    let colour = exposed * (6.2 * exposed + 0.5) / (exposed * (6.2 * exposed + 1.7) + 0.06);
    let dither = fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(colour + dither / 255, luminance(colour));
}
