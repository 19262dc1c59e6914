// The accumulator of sun hours: adds one sample of the sun to each pixel, and shows the sum.
// import shadow/visibility

const NO_HOURS = 1e9; // Go internal/render: NoHours
const SKY = vec3f(0.55, 0.62, 0.71);
const ALTERED = vec3f(0.5, 0.52, 0.55);

struct Accumulation { // Go internal/render: accumulationUniforms
    colours: array<vec4f, 5>,
    hours: f32,
    gain: f32,
    low: f32,
    high: f32,
    contour: f32,
    // 1 before a proposal and -1 after it, or 0 where nothing is compared.
    phase: f32,
}

@group(2) @binding(8) var<storage> accumulation: Accumulation;
@group(2) @binding(9) var<storage, read_write> hours: array<f32>;
@group(2) @binding(10) var<storage, read_write> depthsBeforeM: array<f32>;
@group(2) @binding(11) var visibilities: texture_2d<f32>;

// Beside a wall, an error of one texel is worth many minutes. So at a shadow's soft edge, a ray decides.
fn isLit(receiver: Receiver) -> bool {
    let visibility = textureLoad(visibilities, receiver.pixel, 0).r;
    let unsure = visibility > 0 && visibility < 1;
    return select(visibility, unblocked(receiver, unsure), unsure) > 0.5;
}

fn legendColour(value: f32) -> vec3f {
    let along = 4 * saturate((value - accumulation.low) / (accumulation.high - accumulation.low));
    let below = min(u32(along), 3);
    return mix(accumulation.colours[below].rgb, accumulation.colours[below + 1].rgb, along - f32(below));
}

// Only the finished map has a contour, so no neighbour is being added to.
// It keeps to one surface, or it would outline every shaded wall.
fn onContour(receiver: Receiver, at: u32, width: u32) -> bool {
    for (var i = 0; i < 2; i++) {
        let next = surfaceAt(receiver.pixel + vec2i(1 - i, i));
        let turned = dot(next.normal, receiver.surface.normal) < 0.9;
        if turned || abs(next.depth * receiver.depthM / NEAR_PLANE_M - 1) > 0.005 {
            return false;
        }
    }
    let last = arrayLength(&hours) - 1;
    let near = vec3f(hours[at], hours[min(at + 1, last)], hours[min(at + width, last)]);
    let enough = near >= vec3f(accumulation.contour);
    return accumulation.contour > 0 && any(enough) && !all(enough) && all(near < vec3f(NO_HOURS / 2));
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    // Only this pass has the trees, so that their shade is not taken for an edge.
    let light = throughFoliage(receiver, f32(isLit(receiver)), receivesShadows(receiver));
    let width = textureDimensions(gbuffer).x;
    let at = u32(receiver.pixel.y) * width + u32(receiver.pixel.x);

    let added = light * accumulation.hours * select(1.0, -1.0, accumulation.phase < 0);
    var sum = select(hours[at] + added, NO_HOURS, receiver.sky);
    if accumulation.phase > 0 {
        depthsBeforeM[at] = receiver.depthM;
    } else if accumulation.phase < 0 && abs(depthsBeforeM[at] - receiver.depthM) > 1e-4 * receiver.depthM {
        sum = NO_HOURS;
    }
    hours[at] = sum;

    // A fill light from the camera's side shows shape, and leaves level ground in the legend's own colours.
    let normal = receiver.surface.normal;
    let form = 1 - (1 - saturate(dot(normal, receiver.up))) * (0.16 + 0.1 * dot(normal, normalize(frame.right)));
    var colour = select(legendColour(sum * accumulation.gain), ALTERED, sum > NO_HOURS / 2) * form;
    // Where nothing is lost, the map beneath keeps the streets recognisable.
    let unchanged = accumulation.phase != 0 && abs(sum) < 1e-3;
    colour *= mix(1, 0.45 + 0.62 * luminance(receiver.surface.colour), f32(unchanged));
    colour = select(select(colour, vec3f(0.55, 1, 0.95), onContour(receiver, at, width)), SKY, receiver.sky);
    return vec4f(colour, luminance(colour));
}
