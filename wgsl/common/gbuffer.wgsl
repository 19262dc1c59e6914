// The G-buffer: what the deferred renderer keeps of each pixel's surface, packed into 128 bits. It is kept while only
// the sun moves.

const MAX_LIFT_PX = 4.0;

// The kinds of surface.
const PLAIN = 0u;
// Ground that casts as a mesh, in a patch of which some may be back-facing.
const RUGGED = 1u;
const WATER = 2u;

// The layers share a byte with the lift, which only the ground has.
const BUILDING = 0u;
const MODEL = 1u; // Go internal/render/pass: modelLayer
const UNSHADOWED_MODEL = 2u; // Go internal/render/pass: unshadowedModelLayer
const MESH_BUILDING = 3u; // Go internal/render/pass: meshBuildingLayer
const TREE = 4u;
const GROUND = 5u;
const NO_LIFT = 129.0;
const LIFT_STEPS = (255 - NO_LIFT) / MAX_LIFT_PX;

struct Surface {
    // In gamma 2, so that eight bits are enough for dark colours.
    colour: vec3f,
    // How far above the mesh the true ground lies, in pixels.
    liftPx: f32,
    // The smoothed normal is for shading. That of the exact surface, which may have any length, says what is back-facing.
    normal: vec3f,
    facet: vec3f,
    kind: u32,
    layer: u32,
    // As in the depth buffer, where 0 is the sky. A copy here spares the lighting pass a read.
    depth: f32,
}

// The octahedral encoding of a direction (Meyer et al. 2010).
fn toOctahedron(direction: vec3f) -> vec2f {
    let on = direction * (1 / dot(abs(direction), vec3f(1)));
    return on.xy + select(vec2f(1), vec2f(-1), on.xy >= vec2f(0)) * min(on.z, 0);
}

fn fromOctahedron(encoded: vec2f) -> vec3f {
    let z = 1 - abs(encoded.x) - abs(encoded.y);
    return vec3f(encoded + select(vec2f(-1), vec2f(1), encoded >= vec2f(0)) * min(z, 0), z);
}

// The first word.
fn packColour(colour: vec3f, liftPx: f32, layer: u32) -> u32 {
    let lift = max(liftPx * LIFT_STEPS + NO_LIFT, f32(GROUND));
    return pack4x8unorm(vec4f(colour, select(f32(layer), lift, layer == GROUND) * (1.0 / 255)));
}

// The middle two words, which a flat face can pack in its vertex shader.
fn packNormals(normal: vec3f, facet: vec3f, kind: u32) -> vec2u {
    let steps = bitcast<vec3u>(vec3i(normal * 511.0 + 511.5));
    return vec2u(steps.x | (steps.y << 10) | (steps.z << 20) | (kind << 30), pack2x16snorm(toOctahedron(facet)));
}

fn packSurface(surface: Surface) -> vec4u {
    let colour = packColour(surface.colour, surface.liftPx, surface.layer);
    return vec4u(colour, packNormals(surface.normal, surface.facet, surface.kind), bitcast<u32>(surface.depth));
}

fn unpackSurface(bits: vec4u) -> Surface {
    let first = unpack4x8unorm(bits.x);
    let normal = vec3f(bitcast<vec3i>((vec3u(bits.y) >> vec3u(0, 10, 20)) & vec3u(1023))) * (1 / 511.0) - 1;
    let layer = min(bits.x >> 24, GROUND);
    let liftPx = select(0, (first.a * 255 - NO_LIFT) * (1 / LIFT_STEPS), layer == GROUND);
    let facet = fromOctahedron(unpack2x16snorm(bits.z));
    return Surface(first.rgb, liftPx, normal, facet, bits.y >> 30, layer, bitcast<f32>(bits.w));
}
