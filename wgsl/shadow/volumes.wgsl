// Draws the triangles of shadows.AppendVolume into the stencil buffer.
// import common/frame shadow/bvh

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let eyeM = cornerOf(instance, index / 2) - frame.toSun * (f32(index % 2) * instances[instance].reachM);
    let clip = frame.clipFromEye * vec4f(eyeM, 1);
    return vec4f(clip.xy, frame.nearestM, clip.w);
}
