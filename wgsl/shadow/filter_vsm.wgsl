// Variance shadow maps (Donnelly and Lauritzen 2006): Chebyshev's bound on the share of the map that lies behind the
// receiver. The prefilter supplies meanMoments.
// import shadow/maps shadow/moments shadow/vsm_$prefilter

const BLEED: f32 = 0.2;

// The smallest difference between two moments near 1 that float32 resolves.
const MIN_VARIANCE = 2.4e-7;

@group(2) @binding(4) var<storage> moments: array<vec2u>;

fn filterShadow(at: MapPoint) -> f32 {
    let pixelTexels = at.pixelM / sqrt(abs(determinant(at.axesM)));
    let mean = meanMoments(at.layer, at.texel / f32(MOMENT_TEXELS), pixelTexels / f32(MOMENT_TEXELS)) / MOMENT_ONE;
    let variance = max(mean.y - mean.x * mean.x, MIN_VARIANCE);
    let behind = max(mean.x - momentDepth(at.layer, at.depth), 0);
    // Light bleeds in the bound's tail, so that is cut off (Lauritzen 2007).
    return saturate((variance / (variance + behind * behind) - BLEED) / (1 - BLEED));
}

fn bilinearWeight(at: vec2f, corner: i32) -> f32 {
    let weights = select(1 - fract(at), fract(at), quadCorner(corner) == vec2i(1));
    return weights.x * weights.y;
}

fn bilinearMoments(layer: u32, level: u32, place: vec2f) -> vec2f {
    let at = place / f32(1u << level) - 0.5;
    var sum = vec2f(0);
    for (var i = 0; i < 4; i++) {
        sum += bilinearWeight(at, i) * vec2f(moments[mipIndex(layer, level, vec2i(floor(at)) + quadCorner(i))]);
    }
    return sum;
}
