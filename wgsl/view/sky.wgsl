// The sky pass fills the sky-view lookup table (Hillaire 2020). For every direction from the eye, it holds the light
// that the air scatters, and the air mass in scale heights.
// import common/air common/screen

const AIR_TOP_M = 80000.0; // Go internal/render/pass: airTopM
const SKY_STEPS = 12;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let rows = screen.pixel.y - SKY_TABLE_SIDE / 2;
    let reach = (abs(rows) - 0.5) / (SKY_TABLE_SIDE / 2 - 1);
    let zenithCos = mix(frame.horizonCos, select(-1, frame.airEdgeCos, rows < 0), reach * reach);
    let halfAzimuthSin = (screen.pixel.x - 0.5) / (SKY_TABLE_SIDE - 1);
    let sunZenithCos = dot(frame.toSun, frame.zenith);
    let sunCos = zenithCos * sunZenithCos + sqrt(saturate(1 - zenithCos * zenithCos))
        * (1 - 2 * halfAzimuthSin * halfAzimuthSin) * dot(frame.toSun, frame.sunward);

    // Distances run from the point where the ray passes nearest the Earth's centre.
    let eyeRadiusM = EARTH_RADIUS_M + max(frame.eyeHeightM, 10);
    let eyeM = eyeRadiusM * zenithCos;
    let nearest2 = eyeRadiusM * eyeRadiusM * saturate(1 - zenithCos * zenithCos);
    let topM = sqrt(max((EARTH_RADIUS_M + AIR_TOP_M) * (EARTH_RADIUS_M + AIR_TOP_M) - nearest2, 0));
    let startM = max(eyeM, -topM);
    let endM = select(topM, -sqrt(max(EARTH_RADIUS_M * EARTH_RADIUS_M - nearest2, 0)), rows > 0);
    let lengthM = max(endM - startM, 10);

    // Rayleigh's phase function and Henyey and Greenstein's, times π.
    const FORWARD = 0.78;
    let hazePhase = 0.25 * (1 - FORWARD * FORWARD) * pow(1 + FORWARD * FORWARD - 2 * FORWARD * sunCos, -1.5);
    let scattering = RAYLEIGH * 0.1875 * (1 + sunCos * sunCos) + HAZE * hazePhase;
    // Steps crowd towards the dense end of the ray.
    let crowding = select(select(0.0, 1.0, frame.eyeHeightM < 20000), -1.0, rows > 0 && frame.eyeHeightM > 5000);

    var glow = vec3f(0);
    var weights = vec3f(0);
    var airMassM = 0.0;
    for (var i = 0; i < SKY_STEPS; i++) {
        let share = (f32(i) + 0.5) / SKY_STEPS;
        let alongM = startM + lengthM * share * (1 + crowding * (share - 1));
        let radiusM = sqrt(nearest2 + alongM * alongM);
        let heightM = radiusM - EARTH_RADIUS_M;
        let stepMassM = airDensity(heightM) * lengthM * (1 + crowding * (2 * share - 1)) / SKY_STEPS;
        let sunHereCos = (eyeRadiusM * sunZenithCos + (alongM - eyeM) * sunCos) / radiusM;
        let aboveEarthsShadow = smoothstep(-0.012, 0.012, sunHereCos + sqrt(2 * max(heightM, 0) / EARTH_RADIUS_M));
        let sunlight = aboveEarthsShadow * exp(-EXTINCTION * airMassToSpace(heightM, sunHereCos));
        let weight = stepMassM * exp(-EXTINCTION * (airMassM + stepMassM / 2));
        glow += weight * (scattering * sunlight + (RAYLEIGH + HAZE) * skyLight(sunHereCos));
        weights += weight;
        airMassM += stepMassM;
    }
    return packAir(vec4f(glow / (EXTINCTION * max(weights, vec3f(1e-6))), airMassM / SCALE_HEIGHT_M));
}
