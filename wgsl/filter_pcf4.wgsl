// Percentage-closer filtering (Reeves, Salesin and Cook 1987) of the four nearest
// texels, weighted bilinearly.

fn filterShadow(texel: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadowMaps, shadowSampler, texel / frame.mapSize, layer, depth);
}
