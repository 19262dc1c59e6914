// The compute passes of VSM: moments from the maps, and three ways to average them.
// import common/receiver shadow/moments

const LEVEL: u32 = 1;
const DOWNWARD: bool = false;

const GROUP_SIDE = 8; // Go internal/render/technique: momentsGroupSide

@group(2) @binding(4) var<storage, read_write> moments: array<vec2u>;

fn outside(id: vec3u, level: u32) -> bool {
    return any(vec2i(id.xy) >= momentsUsed(id.z, level));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn takeMoments(@builtin(global_invocation_id) id: vec3u) {
    if outside(id, 0) {
        return;
    }
    let last = vec2u(frame.cascades[id.z].texels) - 1;
    var sum = vec2f(0);
    for (var i = 0u; i < MOMENT_TEXELS * MOMENT_TEXELS; i++) {
        let texel = min(id.xy * MOMENT_TEXELS + vec2u(i % MOMENT_TEXELS, i / MOMENT_TEXELS), last);
        let depth = momentDepth(id.z, textureLoad(shadowMaps, texel, id.z, 0));
        sum += vec2f(depth, depth * depth);
    }
    moments[momentIndex(id.z, 0, vec2i(id.xy))] = vec2u(sum / f32(MOMENT_TEXELS * MOMENT_TEXELS) * MOMENT_ONE);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if outside(id, LEVEL) {
        return;
    }
    var sum = vec2u(0);
    for (var i = 0; i < 4; i++) {
        sum += moments[mipIndex(id.z, LEVEL - 1, 2 * vec2i(id.xy) + quadCorner(i))];
    }
    moments[mipIndex(id.z, LEVEL, vec2i(id.xy))] = sum / 4;
}

// A binomial kernel, with a standard deviation of one: across into the second plane, and down back again.
@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    const WEIGHTS = array(1u, 4u, 6u, 4u, 1u);
    if outside(id, 0) {
        return;
    }
    let plane = u32(DOWNWARD);
    let last = momentsUsed(id.z, 0) - 1;
    var sum = vec2u(0);
    for (var i = 0; i < 5; i++) {
        let at = vec2i(id.xy) + select(vec2i(i - 2, 0), vec2i(0, i - 2), DOWNWARD);
        sum += WEIGHTS[i] * moments[momentIndex(id.z, plane, clamp(at, vec2i(0), last))];
    }
    moments[momentIndex(id.z, 1 - plane, vec2i(id.xy))] = sum / 16;
}

// Builds a summed-area table (Crow 1984), with one thread for each row or column.
@compute @workgroup_size(GROUP_SIDE * GROUP_SIDE)
fn prefixSum(@builtin(global_invocation_id) id: vec3u) {
    let used = momentsUsed(id.z, 0);
    let stride = select(vec2i(1, 0), vec2i(0, 1), DOWNWARD);
    var sum = vec2u(0);
    for (var at = stride.yx * i32(id.x); all(at < used); at += stride) {
        let index = momentIndex(id.z, 0, at);
        sum += moments[index];
        moments[index] = sum;
    }
}
