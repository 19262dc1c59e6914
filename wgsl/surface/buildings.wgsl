// The G-buffer pass for buildings.
// import common/frame common/gbuffer

// The colour of a building whose height is a guess.
const GUESSED = vec3f(0.66, 0.75, 0.86);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) riseM: f32,
    @location(1) @interpolate(flat) normals: vec2u,
    @location(2) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(
    @location(0) offsetM: vec3f,
    @location(1) normalOctahedral: vec2f,
    @location(2) riseDmAndTint: vec2i,
    @location(3) originM: vec3f,
) -> Corner {
    let normal = normalize(fromOctahedron(normalOctahedral));
    let tint = f32(riseDmAndTint.y & 255) / 255;
    let known = mix(vec3f(0.93, 0.85, 0.75), vec3f(0.85, 0.87, 0.89), tint);
    let colour = select(known, GUESSED, riseDmAndTint.y > 255) - 0.10 * fract(tint * 7);
    return Corner(
        frame.clipFromEye * vec4f(originM + offsetM, 1),
        f32(riseDmAndTint.x) / 10,
        packNormals(normal, normal, PLAIN),
        colour,
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4u {
    // Less of the sky reaches the foot of a wall, and this occlusion keeps shapes distinct in shade.
    var openness = 0.86 + 0.14 * saturate(corner.riseM * (1.0 / 11));
    // A faint line every three metres gives walls a scale, until it is too thin to draw.
    let pixelM = fwidth(corner.riseM);
    let fromLineM = abs(fract(corner.riseM * (1.0 / 3) + 0.5) - 0.5) * 3;
    let onLine = saturate((0.05 - fromLineM) / max(pixelM, 1e-4) + 0.5);
    openness -= 0.06 * onLine * saturate(1.5 - 8 * pixelM) * f32(pixelM > 1e-4);
    return vec4u(packColour(corner.colour * openness, 0, BUILDING), corner.normals, bitcast<u32>(corner.clip.z));
}
