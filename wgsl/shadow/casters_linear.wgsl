// The shadow pass for the ground and the buildings in a warped map or a lamp's, which writes linear depth.
// import shadow/linear_depth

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
    return linearDepth(corner.eyeM);
}
