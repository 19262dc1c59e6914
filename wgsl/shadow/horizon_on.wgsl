// The terrain's shade, from the horizon map of a receiver's cascade. shadows.HorizonMap describes it.
// import common/receiver

const EDGE_PX = 1.5;
// A step between two columns that is steeper than this is the side of a shadow, and is put halfway between them.
const MAX_HORIZON_SLOPE = 2.0;

@group(1) @binding(4) var<storage> horizonsM: array<f32>;

fn aboveHorizon(receiver: Receiver) -> f32 {
    let map = frame.horizons[receiver.cascade];
    let scale = map.scaleAndOffset.xy;
    let size = map.sizeAndFirst.xy;
    let groundM = vec2f(dot(receiver.eyeM, frame.lightX), dot(receiver.eyeM, frame.lightSunward));
    let texel = max(min(groundM * scale + map.scaleAndOffset.zw, vec2f(size - vec2i(2, 1))), vec2f(0));
    let at = map.sizeAndFirst.z + i32(texel.y) * size.x + i32(texel.x);
    let yM = dot(receiver.eyeM, frame.lightY) + frame.eyeOverHorizonsM;
    let limitM = MAX_HORIZON_SLOPE / scale.x;
    let aboveM = clamp(yM - vec2f(horizonsM[at], horizonsM[at + 1]), vec2f(-limitM), vec2f(limitM));
    // The more the sun grazes a surface, the less y changes over a pixel.
    let edgeM = EDGE_PX * receiver.pixelM * max(receiver.facetSunCos, 0.02);
    return select(saturate(0.5 + mix(aboveM.x, aboveM.y, fract(texel.x)) / edgeM), 1, size.x == 0);
}
