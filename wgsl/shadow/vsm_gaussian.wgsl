// Moments that are already blurred.
// import shadow/filter_vsm

fn meanMoments(layer: u32, place: vec2f, pixelWidth: f32) -> vec2f {
    return bilinearMoments(layer, 0, place);
}
