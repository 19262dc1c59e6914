// The shadow pass for the ground and the buildings, under a warp or a lamp.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) eyeM: vec3f,
}

@vertex
fn vertex(@location(0) offsetM: vec3f, @location(1) originM: vec3f) -> Corner {
    let eyeM = originM + offsetM;
    return Corner(projection.clipFromEye * vec4f(eyeM, 1), eyeM);
}

@fragment
fn fragment(corner: Corner) -> @builtin(frag_depth) f32 {
    return measuredDepth(corner.eyeM);
}
