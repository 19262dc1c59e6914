// The shadow pass for models.

@vertex
fn vertex(vertex: ModelVertex) -> ModelCorner {
    return modelCorner(vertex, projection.clipFromEye);
}

@fragment
fn fragment(corner: ModelCorner) -> @builtin(frag_depth) f32 {
    if isHole(corner) {
        discard;
    }
    return measuredDepth(corner.eyeM);
}
