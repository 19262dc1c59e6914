// No warp: an orthographic map for each cascade.
// import common/frame

fn texelAt(map: MapTransform, lightM: vec2f) -> vec2f {
    return lightM * map.scale.xy + map.offset.xy;
}

fn texelAxesM(map: MapTransform, lightM: vec2f) -> mat2x2f {
    let stepM = 1 / map.scale.xy;
    return mat2x2f(stepM.x, 0, 0, stepM.y);
}
