// The surface pass for buildings.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) riseM: f32,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) colourAndFacing: vec4f,
}

@vertex
fn vertex(
    @location(0) offsetM: vec3f,
    @location(1) originM: vec3f,
    @location(2) foldedNormal: vec2f,
    @location(3) riseDmAndTint: vec2i,
) -> Corner {
    let z = 1 - abs(foldedNormal.x) - abs(foldedNormal.y);
    let normal = normalize(vec3f(foldedNormal + sign(foldedNormal) * min(z, 0), z));
    let tint = f32(riseDmAndTint.y) / 255;
    let colour = mix(vec3f(0.90, 0.85, 0.77), vec3f(0.84, 0.85, 0.86), tint) - 0.07 * fract(tint * 7);
    return Corner(
        frame.clipFromEye * vec4f(originM + offsetM, 1),
        f32(riseDmAndTint.x) / 10,
        normal,
        vec4f(colour, dot(normal, frame.toSun)),
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec2u {
    // Less of the sky reaches the foot of a wall, and the fall-off tells forms apart in shade.
    let openness = 0.84 + 0.16 * saturate(corner.riseM / 11);
    return packSurface(Surface(corner.colourAndFacing.rgb * openness, 0, corner.normal, select(AVERTED, PLAIN, corner.colourAndFacing.a > 0)));
}
