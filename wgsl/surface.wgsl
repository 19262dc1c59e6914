// What the surface pass leaves for each pixel, in 64 bits.

const MOST_LIFT_PX = 4.0;

// The exact surface faces away from the sun, whatever its smoothed normal says.
const AVERTED = 0u;
const PLAIN = 1u;
// Ground that faces the sun, near ground that may not.
const RUGGED = 2u;
const WATER = 3u;

struct Surface {
    // Gamma 2, so that eight bits do for dark colours.
    colour: vec3f,
    // How far above the mesh the true ground lies, in pixels.
    liftPx: f32,
    normal: vec3f,
    kind: u32,
}

fn packSurface(surface: Surface) -> vec2u {
    let normal = vec3u(surface.normal * 511.0 + 511.5);
    return vec2u(
        pack4x8unorm(vec4f(surface.colour, (surface.liftPx * (127 / MOST_LIFT_PX) + 128) / 255)),
        normal.x | (normal.y << 10) | (normal.z << 20) | (surface.kind << 30),
    );
}

fn unpackSurface(bits: vec2u) -> Surface {
    let first = unpack4x8unorm(bits.x);
    let normal = vec3f((vec3u(bits.y) >> vec3u(0, 10, 20)) & vec3u(1023)) * (1 / 511.0) - 1;
    return Surface(first.rgb, (first.a * 255 - 128) * (MOST_LIFT_PX / 127), normal, bits.y >> 30);
}
