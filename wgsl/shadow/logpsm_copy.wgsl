// Moves logpsm's texels into a depth texture, where every filter can read them.
// import common/screen

@group(1) @binding(0) var<storage> texels: array<f32>;

@fragment
fn fragment(screen: Screen) -> @builtin(frag_depth) f32 {
    return saturate(texels[u32(screen.pixel.y) * u32(frame.mapSize) + u32(screen.pixel.x)]);
}
