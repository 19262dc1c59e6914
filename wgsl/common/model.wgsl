// The vertices and materials of instanced meshes, for both the G-buffer pass and the shadow pass.

@group(1) @binding(0) var baseColour: texture_2d<f32>;
@group(1) @binding(1) var baseSampler: sampler;

// A vertex of the mesh, and then its instance's transform and G-buffer layer.
struct ModelVertex {
    @location(0) positionM: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec4f,
    @location(3) colourAndCutoff: vec4f,
    @location(4) originM: vec3f,
    @location(5) east: vec3f,
    @location(6) north: vec3f,
    @location(7) up: vec3f,
    @location(8) layer: u32,
}

struct ModelCorner {
    @builtin(position) clip: vec4f,
    @location(0) eyeM: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec3f,
    @location(3) colourAndCutoff: vec4f,
    @location(4) @interpolate(flat) layer: u32,
}

fn modelCorner(vertex: ModelVertex, clipFromEye: mat4x4f) -> ModelCorner {
    let eyeFromModel = mat3x3f(vertex.east, vertex.north, vertex.up);
    let eyeM = vertex.originM + eyeFromModel * vertex.positionM;
    let normal = eyeFromModel * vertex.normal.xyz;
    return ModelCorner(clipFromEye * vec4f(eyeM, 1), eyeM, vertex.uv, normal, vertex.colourAndCutoff, vertex.layer);
}

// The alpha test. It reads mip level 0, since smaller levels would thin foliage out with distance.
fn isHole(corner: ModelCorner) -> bool {
    let cutoff = corner.colourAndCutoff.a;
    return cutoff > 0 && textureSampleLevel(baseColour, baseSampler, corner.uv, 0).a < cutoff - 1e-4;
}
