// The atmosphere. Air, haze and ozone all thin out with the same scale height, so one number describes any path
// through them: the air mass, in metres of sea-level air.
// import common/frame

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

// The sky-view lookup table has the sky in its upper half, and its rows are densest near the horizon.
const SKY_TABLE_SIDE = 96.0; // Go internal/render/pass: skyTableSide

fn skyTableUv(direction: vec3f) -> vec2f {
    let zenithCos = dot(direction, frame.zenith);
    let azimuthCos = dot(direction, frame.sunward) * inverseSqrt(max(1 - zenithCos * zenithCos, 1e-8));
    let above = zenithCos > frame.horizonCos;
    let spanCos = select(-1, frame.airEdgeCos, above) - frame.horizonCos;
    let rows = 0.5 + sqrt(saturate((zenithCos - frame.horizonCos) / spanCos)) * (SKY_TABLE_SIDE / 2 - 1);
    let column = 0.5 + sqrt(saturate(0.5 - 0.5 * azimuthCos)) * (SKY_TABLE_SIDE - 1);
    return vec2f(column, SKY_TABLE_SIDE / 2 + select(rows, -rows, above)) / SKY_TABLE_SIDE;
}

// The table holds the glow and the air mass in eight bits each, with finer steps for small values. These are the most
// that it can hold.
const MAX_AIR = vec4f(4, 4, 4, 100);

fn packAir(air: vec4f) -> vec4f {
    return sqrt(sqrt(air / MAX_AIR));
}

fn unpackAir(packed: vec4f) -> vec4f {
    let squared = packed * packed;
    return squared * squared * MAX_AIR;
}
