// What the surface pass and the shadow pass share of a model.

@group(2) @binding(0) var baseColour: texture_2d<f32>;
@group(2) @binding(1) var baseSampler: sampler;

// A model.Vertex, and where the model stands.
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
    return ModelCorner(clipFromEye * vec4f(eyeM, 1), eyeM, vertex.uv, eyeFromModel * vertex.normal.xyz, vertex.colourAndCutoff, vertex.layer);
}

// Mipmaps would thin leaves out with distance, so holes go by the full picture.
fn isHole(corner: ModelCorner) -> bool {
    return corner.colourAndCutoff.a > 0 && textureSampleLevel(baseColour, baseSampler, corner.uv, 0).a < corner.colourAndCutoff.a - 1e-4;
}
