// The layout of VSM's moments in their buffer. Each map has two planes of them: the second is scratch space for a
// blur, or holds the mipmaps side by side. They are integers, because not every GPU filters float32, and because a
// summed-area table of floats loses its low digits where one of integers only wraps round.
// import common/frame

const MOMENT_TEXELS: u32 = 2;

const WIDEST_BOX = 8;
// The sum over the widest box stays under 2³².
const MOMENT_ONE = 67108856.0;
const MIP_LEVELS = 4; // Go internal/render/technique: mipLevels

// One of the four corners of a unit square.
fn quadCorner(index: i32) -> vec2i {
    return vec2i(index & 1, index >> 1);
}

fn momentsSide() -> u32 {
    return (u32(frame.mapSize) + MOMENT_TEXELS - 1) / MOMENT_TEXELS;
}

// The size of the part in use of a mip level.
fn momentsUsed(layer: u32, level: u32) -> vec2i {
    let texels = MOMENT_TEXELS << level;
    return vec2i((vec2u(frame.cascades[layer].texels) + texels - 1) / texels);
}

fn momentIndex(layer: u32, plane: u32, at: vec2i) -> u32 {
    let side = momentsSide();
    return ((2 * layer + plane) * side + u32(at.y)) * side + u32(at.x);
}

fn mipIndex(layer: u32, level: u32, at: vec2i) -> u32 {
    let side = momentsSide();
    let left = select(side - ((2 * side) >> level) + level, 0, level == 0);
    return momentIndex(layer, min(level, 1), clamp(at, vec2i(0), momentsUsed(layer, level) - 1)) + left;
}

// Clamps the depth of all that is nearer the sun than every receiver. The precision then goes to the receivers' range,
// and far casters bleed less light.
fn momentDepth(layer: u32, depth: f32) -> f32 {
    return saturate(depth / (1.1 * frame.cascades[layer].receivers));
}
