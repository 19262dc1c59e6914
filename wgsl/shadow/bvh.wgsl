// BVH meshes, packed one after another into a buffer, and their instances.

const CLAMP = 1u; // Go scene/bvh: Clamp
const MIRROR = 2u; // Go scene/bvh: Mirror
// A mask's width and height take 16 bits each: the size, and above it the wrap mode.
const SIZE_BITS = 14u; // Go scene/bvh: sideBits

struct Instance { // Go internal/render/technique: bvhInstance
    // The minimum x and y in light space, and then the maximum.
    boundsM: vec4f,
    originM: vec3f,
    highZ: f32,
    // The mesh's axes in eye space, multiplied by its scale.
    eyeFromLocal: mat3x3f,
    // Where each of the mesh's arrays starts in bvhData.
    nodes: u32,
    triangles: u32,
    cutouts: u32,
    masks: u32,
    closed: u32,
    // The length of its shadow volume.
    reachM: f32,
}

struct Cutout { // Go scene/bvh: Cutout
    uv: array<vec2f, 3>,
    firstWord: u32,
    sides: u32,
}

@group(2) @binding(0) var<storage> bvhData: array<vec4u>;
@group(2) @binding(1) var<storage> instances: array<Instance>;

fn positionAt(at: u32) -> vec3f {
    return bitcast<vec3f>(bvhData[at].xyz);
}

// A corner of an instance's triangles, in eye space.
fn cornerOf(instance: u32, corner: u32) -> vec3f {
    let local = positionAt(instances[instance].triangles + corner);
    return instances[instance].originM + instances[instance].eyeFromLocal * local;
}

fn cutoutAt(at: u32) -> Cutout {
    let first = bitcast<vec4f>(bvhData[at]);
    let second = bvhData[at + 1];
    return Cutout(array(first.xy, first.zw, bitcast<vec2f>(second.xy)), second.z, second.w);
}

// The alpha test of a triangle with a cutout, at the barycentric weights of its second and third corner.
fn stopsLight(instance: u32, cutoutNumber: u32, weights: vec2f) -> bool {
    let cutout = cutoutAt(instances[instance].cutouts + 2 * (cutoutNumber - 1));
    let uv = cutout.uv[0] * (1 - weights.x - weights.y) + cutout.uv[1] * weights.x + cutout.uv[2] * weights.y;
    let sides = vec2u(cutout.sides & 0xffff, cutout.sides >> 16);
    let size = sides & vec2u((1u << SIZE_BITS) - 1);
    let wraps = sides >> vec2u(SIZE_BITS);
    let mirrored = abs(uv - 2 * round(uv / 2));
    let wrapped = select(select(fract(uv), saturate(uv), wraps == vec2u(CLAMP)), mirrored, wraps == vec2u(MIRROR));
    let texel = min(vec2u(wrapped * vec2f(size)), size - 1);
    let bit = texel.y * size.x + texel.x;
    let word = cutout.firstWord + bit / 32;
    return (bvhData[instances[instance].masks + word / 4][word % 4] & (1u << (bit % 32))) != 0;
}
