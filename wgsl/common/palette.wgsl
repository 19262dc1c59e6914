// The cascades' colours in the debug views, from red at the nearest round the hues.

fn cascadeColour(index: u32) -> vec3f {
    return 0.6 + 0.4 * cos(f32(index) * 2.4 + vec3f(0, -2.094, 2.094));
}
