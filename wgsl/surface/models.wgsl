// The G-buffer pass for instanced meshes: models and trees.
// import common/frame common/gbuffer common/model

@vertex
fn vertex(vertex: ModelVertex) -> ModelCorner {
    return modelCorner(vertex, frame.clipFromEye);
}

@fragment
fn fragment(corner: ModelCorner) -> @location(0) vec2u {
    let textured = textureSample(baseColour, baseSampler, corner.uv).rgb;
    // Both normals are those of the side that is seen.
    let facet = normalize(cross(dpdy(corner.eyeM), dpdx(corner.eyeM)));
    if isHole(corner) {
        discard;
    }
    let alike = dot(corner.normal, facet);
    let normal = normalize(select(facet, corner.normal * sign(alike), alike != 0));
    let kind = select(BACK_FACING, FRONT_FACING, dot(facet, frame.toSun) > 0);
    return packSurface(Surface(corner.colourAndCutoff.rgb * sqrt(textured), 0, normal, kind, corner.layer));
}
