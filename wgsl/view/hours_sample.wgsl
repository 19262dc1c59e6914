// Adds one sample of the sun to each pixel of a map of hours.
// import common/hours shadow/visibility

@group(2) @binding(10) var<storage, read_write> depthsBeforeM: array<f32>;
@group(2) @binding(11) var visibilities: texture_2d<f32>;

// A filtered visibility this near to 0 or 1 is over half a texel from the edge.
const SURE_SHARE = 0.12;

// Beside a wall, an error of one texel is worth many minutes. So at a shadow's soft edge, a ray decides.
fn isLit(receiver: Receiver) -> bool {
    let visibility = textureLoad(visibilities, receiver.pixel, 0).r;
    let unsure = abs(visibility - 0.5) < 0.5 - SURE_SHARE;
    return select(visibility, unblocked(receiver, unsure), unsure) > 0.5;
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    // Only this pass has the trees, so that their shade is not taken for an edge.
    let light = throughFoliage(receiver, f32(isLit(receiver)), receivesShadows(receiver));
    let at = indexOf(receiver.pixel);

    let added = light * accumulation.hours * select(1.0, -1.0, accumulation.phase < 0);
    var sum = select(hours[at] + added, NO_HOURS, receiver.sky);
    if accumulation.phase > 0 {
        depthsBeforeM[at] = receiver.depthM;
    } else if accumulation.phase < 0 && abs(depthsBeforeM[at] - receiver.depthM) > 1e-4 * receiver.depthM {
        sum = NO_HOURS;
    }
    hours[at] = sum;
    return vec4f(0);
}
