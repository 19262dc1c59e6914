// A perspective warp of one map, by the homography of a shadows.Warp.
// import shadow/maps

fn texelAt(map: MapTransform, lightM: vec2f) -> vec2f {
    let warped = vec3f(lightM, 1) * frame.warp;
    return warped.xy / warped.z;
}

fn texelAxesM(map: MapTransform, lightM: vec2f) -> mat2x2f {
    let warp = frame.warp;
    let texel = texelAt(map, lightM);
    let gradients = mat2x2f(warp[0].xy - texel.x * warp[2].xy, warp[1].xy - texel.y * warp[2].xy);
    return inverse(transpose(gradients) * (1 / dot(vec3f(lightM, 1), warp[2])));
}
