// Depth that is linear in metres, for maps whose perspective would make the rasteriser's depth non-linear.
// import common/projection

const FROM_LAMP: bool = false;

@group(0) @binding(0) var<uniform> projection: Projection;

fn linearDepth(eyeM: vec3f) -> f32 {
    let light = projection.depthParameters;
    return saturate(select(dot(vec4f(eyeM, 1), light), 1 - distance(eyeM, light.xyz) * light.w, FROM_LAMP));
}
