// Shows a map of hours.
// import common/hours

const SKY = vec3f(0.55, 0.62, 0.71);
const ALTERED = vec3f(0.5, 0.52, 0.55);

fn legendColour(value: f32) -> vec3f {
    let along = 4 * saturate((value - accumulation.low) / (accumulation.high - accumulation.low));
    let below = min(u32(along), 3);
    return mix(accumulation.colours[below].rgb, accumulation.colours[below + 1].rgb, along - f32(below));
}

// The contour keeps to one surface, or it would outline every shaded wall.
fn onContour(receiver: Receiver) -> bool {
    for (var i = 0; i < 2; i++) {
        let next = surfaceAt(receiver.pixel + vec2i(1 - i, i));
        let turned = dot(next.normal, receiver.surface.normal) < 0.9;
        if turned || abs(next.depth * receiver.depthM / NEAR_PLANE_M - 1) > 0.005 {
            return false;
        }
    }
    let last = arrayLength(&hours) - 1;
    let at = indexOf(receiver.pixel);
    let near = vec3f(hours[at], hours[min(at + 1, last)], hours[min(indexOf(receiver.pixel + vec2i(0, 1)), last)]);
    let enough = near >= vec3f(accumulation.contour);
    return accumulation.contour > 0 && any(enough) && !all(enough) && all(near < vec3f(NO_HOURS / 2));
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    let sum = hours[indexOf(receiver.pixel)];

    // A fill light from the camera's side shows shape, and leaves level ground in the legend's own colours.
    let normal = receiver.surface.normal;
    let form = 1 - (1 - saturate(dot(normal, receiver.up))) * (0.16 + 0.1 * dot(normal, normalize(frame.right)));
    var colour = select(legendColour(sum * accumulation.gain), ALTERED, sum > NO_HOURS / 2) * form;
    // Where nothing is lost, the map beneath keeps the streets recognisable.
    let unchanged = accumulation.phase != 0 && abs(sum) < 1e-3;
    colour *= mix(1, 0.45 + 0.62 * luminance(receiver.surface.colour), f32(unchanged));
    colour = select(select(colour, vec3f(0.55, 1, 0.95), onContour(receiver)), SKY, receiver.sky);
    return vec4f(colour, luminance(colour));
}
