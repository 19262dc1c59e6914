// The shadow pass for the ground and the buildings: their depth, from the sun.

@group(1) @binding(0) var<uniform> projection: Projection;

@vertex
fn vertex(@location(0) offsetM: vec3f, @location(1) originM: vec3f) -> @builtin(position) vec4f {
    return projection.clipFromEye * vec4f(originM + offsetM, 1);
}
