// Draws the triangles of shadows.AppendVolume into the stencil buffer.

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) placement: u32) -> @builtin(position) vec4f {
    let eyeM = cornerOf(placement, index / 2) - frame.toSun * (f32(index % 2) * placements[placement].reachM);
    let clip = frame.clipFromEye * vec4f(eyeM, 1);
    return vec4f(clip.xy, frame.nearestM, clip.w);
}
