// Shows the part in use of each shadow map, brighter towards the sun.
// import common/palette common/receiver

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let columns = ceil(sqrt(f32(max(frame.cascadeCount, 1))));
    let place = screen.uv * vec2f(columns, ceil(f32(frame.cascadeCount) / columns));
    let index = u32(floor(place.y) * columns + floor(place.x));
    let uv = (fract(place) - 0.5) * 1.03 + 0.5;
    if index >= frame.cascadeCount || any(uv != saturate(uv)) {
        return vec4f(0, 0, 0, 1);
    }
    let depth = textureLoad(shadowMaps, vec2i(uv * frame.cascades[index].texels), index, 0);
    let drawn = depth > 0 && frame.cascades[index].scale.z > 0;
    return vec4f(cascadeColour(index) * select(0.15, 0.35 + 0.65 * sqrt(depth), drawn), 1);
}
