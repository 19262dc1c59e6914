// The surface pass for models.

@vertex
fn vertex(vertex: ModelVertex) -> ModelCorner {
    return modelCorner(vertex, frame.clipFromEye);
}

@fragment
fn fragment(corner: ModelCorner) -> @location(0) vec2u {
    let pictured = textureSample(baseColour, baseSampler, corner.uv).rgb;
    // Both normals are those of the side that is seen.
    let facet = normalize(cross(dpdy(corner.eyeM), dpdx(corner.eyeM)));
    if isHole(corner) {
        discard;
    }
    let alike = dot(corner.normal, facet);
    let normal = normalize(select(facet, corner.normal * sign(alike), alike != 0));
    let kind = select(AVERTED, PLAIN, dot(facet, frame.toSun) > 0);
    return packSurface(Surface(corner.colourAndCutoff.rgb * sqrt(pictured), 0, normal, kind, corner.layer));
}
