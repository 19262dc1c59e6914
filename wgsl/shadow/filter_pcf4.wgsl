// Percentage-closer filtering (Reeves, Salesin and Cook 1987): one gather, its four
// comparisons weighted bilinearly.
// import shadow/maps

fn filterShadow(at: MapPoint) -> f32 {
    return bilinearLit(at);
}
