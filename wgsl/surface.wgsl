// What the surface pass leaves for each pixel, in 64 bits.

const MAX_LIFT_PX = 4.0;

// The exact surface faces away from the sun, whatever its smoothed normal says.
const AVERTED = 0u;
const PLAIN = 1u;
// Ground that faces the sun, near ground that may not.
const RUGGED = 2u;
const WATER = 3u;

// The layers share a byte with the lift, which only the ground has.
const BUILDING = 0u;
const MODEL = 1u;
const UNSHADOWED_MODEL = 2u;
const GROUND = 3u;
const NO_LIFT = 129.0;
const LIFT_STEPS = (255 - NO_LIFT) / MAX_LIFT_PX;

struct Surface {
    // Gamma 2, so that eight bits do for dark colours.
    colour: vec3f,
    // How far above the mesh the true ground lies, in pixels.
    liftPx: f32,
    normal: vec3f,
    kind: u32,
    layer: u32,
}

fn packSurface(surface: Surface) -> vec2u {
    let normal = vec3u(surface.normal * 511.0 + 511.5);
    let liftOrLayer = select(f32(surface.layer), max(surface.liftPx * LIFT_STEPS + NO_LIFT, f32(GROUND)), surface.layer == GROUND);
    return vec2u(
        pack4x8unorm(vec4f(surface.colour, liftOrLayer / 255)),
        normal.x | (normal.y << 10) | (normal.z << 20) | (surface.kind << 30),
    );
}

fn unpackSurface(bits: vec2u) -> Surface {
    let first = unpack4x8unorm(bits.x);
    let normal = vec3f((vec3u(bits.y) >> vec3u(0, 10, 20)) & vec3u(1023)) * (1 / 511.0) - 1;
    let layer = min(bits.x >> 24, GROUND);
    return Surface(first.rgb, select(0, (first.a * 255 - NO_LIFT) * (1 / LIFT_STEPS), layer == GROUND), normal, bits.y >> 30, layer);
}
