// Marks the pixels whose visibility differs from the ray trace's, and counts them.
// import view/shading

// Red is shade that is missing, and blue is shade that should not be there. They are
// pale where the edge is only one pixel out.
const MISSING = vec3f(0.95, 0.1, 0.1);
const EXCESS = vec3f(0.1, 0.45, 1);

struct Tally { // Go internal/render: Tally
    judged: atomic<u32>,
    differing: atomic<u32>,
    wrong: atomic<u32>,
}

@group(2) @binding(8) var tracedMask: texture_2d<f32>;
@group(2) @binding(9) var<storage, read_write> tally: Tally;

fn tracedLit(pixel: vec2i) -> bool {
    return textureLoad(tracedMask, clamp(pixel, vec2i(0), vec2i(textureDimensions(tracedMask)) - 1), 0).r > 0.5;
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    let visibility = sunVisibility(receiver);
    let lit = visibility > 1 - DARKNESS / 2;
    let differs = !receiver.sky && lit != tracedLit(receiver.pixel);
    var wrong = differs;
    for (var i = 0; i < 9 && wrong; i++) {
        wrong = lit != tracedLit(receiver.pixel + vec2i(i % 3, i / 3) - 1);
    }
    if !receiver.sky {
        atomicAdd(&tally.judged, 1);
    }
    if differs {
        atomicAdd(&tally.differing, 1);
        atomicAdd(&tally.wrong, u32(wrong));
    }
    let grey = vec3f(0.15 + 0.7 * shade(screen, receiver, visibility).a);
    // No luminance, so that the antialiasing pass finds no edge to blur.
    return vec4f(mix(grey, select(EXCESS, MISSING, lit), f32(differs) * select(0.4, 1, wrong)), 0);
}
