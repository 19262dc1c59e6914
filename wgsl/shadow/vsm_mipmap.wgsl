// Moments from the two mip levels nearest the pixel's width.
// import shadow/filter_vsm

fn meanMoments(layer: u32, place: vec2f, pixelWidth: f32) -> vec2f {
    let level = clamp(log2(pixelWidth), 0, MIP_LEVELS - 0.001);
    return mix(bilinearMoments(layer, u32(level), place), bilinearMoments(layer, u32(level) + 1, place), fract(level));
}
