// The map of sun hours, with a sum for each pixel.
// import common/receiver

const NO_HOURS = 1e9; // Go internal/render: NoHours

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

fn indexOf(pixel: vec2i) -> u32 {
    return u32(pixel.y) * textureDimensions(gbuffer).x + u32(pixel.x);
}
