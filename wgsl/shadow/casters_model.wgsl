// The shadow pass for instanced meshes, with the alpha test.
// import common/model shadow/linear_depth

@vertex
fn vertex(vertex: ModelVertex) -> ModelCorner {
    return modelCorner(vertex, projection.clipFromEye);
}

@fragment
fn fragment(corner: ModelCorner) -> @builtin(frag_depth) f32 {
    if isHole(corner) {
        discard;
    }
    return linearDepth(corner.eyeM);
}
