// The atmosphere: air, haze and ozone that all thin out with one scale height, so
// that one number, the air mass, describes any path. It is in metres of sea-level air.

const SCALE_HEIGHT_M = 8000.0;
const RAYLEIGH = vec3f(5.8e-6, 13.5e-6, 33.1e-6);
const HAZE = 2.2e-6;
const OZONE = vec3f(1.3e-6, 2.4e-6, 0.2e-6);
const EXTINCTION = RAYLEIGH + HAZE + OZONE;

fn airDensity(heightM: f32) -> f32 {
    return exp(-max(heightM, 0) / SCALE_HEIGHT_M);
}

// The air mass from a point out to space, at an angle from its zenith: Chapman's
// function as approximated by Schüler (2012).
fn airMassToSpace(heightM: f32, zenithCos: f32) -> f32 {
    const LEVEL = 35.4; // √(π·radius / 2·scale height)
    let rising = airDensity(heightM) * LEVEL / ((LEVEL - 1) * abs(zenithCos) + 1);
    let lowestM = heightM - EARTH_RADIUS_M * zenithCos * zenithCos / 2;
    return SCALE_HEIGHT_M * select(rising, 2 * LEVEL * airDensity(lowestM) - rising, zenithCos < 0);
}

// The light from the whole sky on level ground, where the full sun gives 1. It is
// a little brighter than nature's, to keep relief readable in shade.
fn skyLight(sunZenithCos: f32) -> vec3f {
    let day = saturate(sunZenithCos * 2.5);
    let twilight = exp(min(sunZenithCos, 0) * 24);
    return mix(vec3f(0.036, 0.050, 0.092), vec3f(0.100, 0.135, 0.220), day * (2 - day)) * twilight;
}

// The sky table's rows crowd towards the horizon, with the sky in the upper half.
const SKY_TABLE_SIDE = 96.0;

fn skyTableUv(direction: vec3f) -> vec2f {
    let zenithCos = dot(direction, frame.zenith);
    let azimuthCos = dot(direction, frame.sunward) * inverseSqrt(max(1 - zenithCos * zenithCos, 1e-8));
    let above = zenithCos > frame.horizonCos;
    let reach = sqrt(saturate((zenithCos - frame.horizonCos) / (select(-1, frame.airEdgeCos, above) - frame.horizonCos)));
    let rows = 0.5 + reach * (SKY_TABLE_SIDE / 2 - 1);
    return vec2f(0.5 + sqrt(saturate(0.5 - 0.5 * azimuthCos)) * (SKY_TABLE_SIDE - 1), SKY_TABLE_SIDE / 2 + select(rows, -rows, above)) / SKY_TABLE_SIDE;
}
