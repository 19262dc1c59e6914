// Interpolates depth and then compares. This is wrong: across an edge, the blend
// is the depth of no surface. The edge stays hard, and moves with the receiver's distance.
// import shadow/maps

fn filterShadow(at: MapPoint) -> f32 {
    let corner = floor(at.texel + 0.5);
    return step(blend(gatherDepths(at, corner), at.texel + 0.5 - corner), at.depth);
}
