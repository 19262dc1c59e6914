// One triangle that covers the target.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // The pixel's place in eye space at a depth of one metre.
    @location(1) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = vec2f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1);
    return Screen(vec4f(clip, 0, 1), clip * vec2f(0.5, -0.5) + 0.5, frame.forward + clip.x * frame.right + clip.y * frame.up);
}
