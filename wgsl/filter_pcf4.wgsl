// Percentage-closer filtering (Reeves, Salesin and Cook 1987): one gather, its four
// comparisons weighted bilinearly.

fn filterShadow(at: MapPoint) -> f32 {
    let corner = floor(at.texel + 0.5);
    return blend(gatherLit(at, corner), at.texel + 0.5 - corner);
}
