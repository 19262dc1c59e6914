// No warp: an orthographic map for each cascade.
// import common/frame

fn texelAt(layer: u32, lightM: vec2f) -> vec2f {
    return lightM * frame.cascades[layer].scale.xy + frame.cascades[layer].offset.xy;
}

fn texelAxesM(layer: u32, lightM: vec2f) -> mat2x2f {
    let stepM = 1 / frame.cascades[layer].scale.xy;
    return mat2x2f(stepM.x, 0, 0, stepM.y);
}
