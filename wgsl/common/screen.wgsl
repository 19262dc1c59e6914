// The vertex shader of a full-screen pass: one triangle that covers the target.
// import common/frame

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // The pixel's position in eye space at a view depth of one metre.
    @location(1) ray: vec3f,
}

fn screenAt(position: vec4f, uv: vec2f) -> Screen {
    return Screen(position, uv, frame.forward + (2 * uv.x - 1) * frame.right + (1 - 2 * uv.y) * frame.up);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let clip = vec2f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1);
    return screenAt(vec4f(clip, 0, 1), clip * vec2f(0.5, -0.5) + 0.5);
}
