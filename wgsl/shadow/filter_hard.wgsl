// One comparison with the nearest texel (Williams 1978).
// import shadow/maps

fn filterShadow(at: MapPoint) -> f32 {
    let texel = clamp(floor(at.texel), vec2f(0), vec2f(frame.mapSize - 1));
    return step(textureLoad(shadowMaps, vec2i(texel), at.layer, 0), at.depth + dot(at.tilt, texel + 0.5 - at.texel));
}
