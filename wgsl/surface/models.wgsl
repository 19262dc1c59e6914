// The G-buffer pass for instanced meshes: models, and buildings that are not prisms.
// import common/frame common/gbuffer common/model

const TEXTURED: bool = true;

@vertex
fn vertex(vertex: ModelVertex) -> ModelCorner {
    return modelCorner(vertex, frame.clipFromEye);
}

@fragment
fn fragment(corner: ModelCorner) -> @location(0) vec4u {
    // Both normals are those of the side that is seen.
    let facet = normalize(cross(dpdy(corner.eyeM), dpdx(corner.eyeM)));
    var colour = corner.colourAndCutoff.rgb;
    if TEXTURED {
        colour *= sqrt(textureSample(baseColour, baseSampler, corner.uv).rgb);
        if isHole(corner) {
            discard;
        }
    }
    let alike = dot(corner.normal, facet);
    let normal = normalize(select(facet, corner.normal * sign(alike), alike != 0));
    return packSurface(Surface(colour, 0, normal, facet, PLAIN, corner.layer, corner.clip.z));
}
