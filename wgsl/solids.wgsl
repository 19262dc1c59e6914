// The meshes of internal/solid, one after another in a buffer, and where each stands.

struct Placement {
    // The least x and y in light space, and the greatest.
    outlineM: vec4f,
    originM: vec3f,
    highZ: f32,
    // Its axes in eye space, times its scale.
    eyeFromLocal: mat3x3f,
    // Where each of its arrays starts.
    nodes: u32,
    triangles: u32,
    cutouts: u32,
    masks: u32,
    closed: u32,
    // The length of its shadow volume.
    reachM: f32,
}

@group(2) @binding(0) var<storage> solids: array<vec4u>;
@group(2) @binding(1) var<storage> placements: array<Placement>;

fn cornerOf(placement: u32, corner: u32) -> vec3f {
    let local = bitcast<vec3f>(solids[placements[placement].triangles + corner].xyz);
    return placements[placement].originM + placements[placement].eyeFromLocal * local;
}

// Whether a triangle with a cutout is opaque at the point with these weights of its second and third corner.
fn stopsLight(placement: u32, cutout: u32, weights: vec2f) -> bool {
    const CLAMP = 1u;
    const MIRROR = 2u;
    let at = placements[placement].cutouts + 2 * (cutout - 1);
    let firstTwo = bitcast<vec4f>(solids[at]);
    let rest = solids[at + 1];
    let uv = firstTwo.xy * (1 - weights.x - weights.y) + firstTwo.zw * weights.x + bitcast<vec2f>(rest.xy) * weights.y;
    let size = (vec2u(rest.w) >> vec2u(0, 16)) & vec2u(0x3fff);
    let wraps = (vec2u(rest.w) >> vec2u(14, 30)) & vec2u(3);
    let wrapped = select(select(fract(uv), saturate(uv), wraps == vec2u(CLAMP)), abs(uv - 2 * round(uv / 2)), wraps == vec2u(MIRROR));
    let texel = min(vec2u(wrapped * vec2f(size)), size - 1);
    let bit = texel.y * size.x + texel.x;
    let word = rest.z + bit / 32;
    return (solids[placements[placement].masks + word / 4][word % 4] & (1u << (bit % 32))) != 0;
}
