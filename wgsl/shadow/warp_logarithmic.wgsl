// A logarithmic warp of one map: columns are in perspective, and rows follow the logarithm of the divisor.
// import shadow/maps

fn texelAt(map: MapTransform, lightM: vec2f) -> vec2f {
    let warped = vec3f(lightM, 1) * frame.warp;
    return vec2f(warped.x / warped.z, frame.logScale * log(max(warped.z, 1e-6)) + frame.logOffset);
}

fn texelAxesM(map: MapTransform, lightM: vec2f) -> mat2x2f {
    let warp = frame.warp;
    let warped = vec3f(lightM, 1) * warp;
    let gradients = mat2x2f(warp[0].xy - warped.x / warped.z * warp[2].xy, frame.logScale * warp[2].xy);
    return inverse(transpose(gradients) * (1 / warped.z));
}
