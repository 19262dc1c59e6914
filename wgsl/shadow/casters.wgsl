// The shadow pass for the ground and the buildings in an orthographic map. It needs no fragment shader.
// import common/projection

@group(0) @binding(0) var<uniform> projection: Projection;

@vertex
fn vertex(@location(0) offsetM: vec3f, @location(1) originM: vec3f) -> @builtin(position) vec4f {
    return projection.clipFromEye * vec4f(originM + offsetM, 1);
}
