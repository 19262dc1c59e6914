// The shadow pass: the depth, from the sun, of all that faces away from it.

@group(1) @binding(0) var<uniform> cascadeClipFromEye: mat4x4f;

@vertex
fn vertex(@location(0) offsetM: vec3f, @location(1) originM: vec3f) -> @builtin(position) vec4f {
    return cascadeClipFromEye * vec4f(originM + offsetM, 1);
}
