// Depth that is linear in metres, for maps with a perspective, which would make it otherwise.

// The sun's is a plane. A lamp's is its position, and the reciprocal of its range.
const FROM_LAMP: bool = false;

@group(1) @binding(0) var<uniform> projection: Projection;

fn measuredDepth(eyeM: vec3f) -> f32 {
    let measure = projection.measure;
    return saturate(select(dot(vec4f(eyeM, 1), measure), 1 - distance(eyeM, measure.xyz) * measure.w, FROM_LAMP));
}
