// Sweeps the ground of a horizon map away from the sun, and keeps the highest so far. A thread has two columns, and
// takes two rows at a time, since one gather reads all four.

const SWEEP_THREADS = 32; // Go internal/render/pass: sweepThreads

struct Sweep { // Go internal/render/pass: sweepUniforms
    columnPairs: u32,
    rowPairs: u32,
    farRowPairs: u32,
    firstPair: u32,
    // The y in light space of a depth of 0, and its change up to a depth of 1.
    lowM: f32,
    @size(236) lengthM: f32,
}

@group(0) @binding(0) var<uniform> sweep: Sweep;
@group(0) @binding(1) var ground: texture_depth_2d;
@group(0) @binding(2) var nearestSampler: sampler;
@group(0) @binding(3) var<storage, read_write> horizonPairsM: array<vec2f>;

@compute @workgroup_size(SWEEP_THREADS)
fn sweepColumns(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= sweep.columnPairs {
        return;
    }
    let texelUv = 1 / vec2f(textureDimensions(ground));
    var uv = vec2f(f32(2 * thread.x + 1), 1) * texelUv;
    var highest = vec2f(0);
    var row = 1.0;
    for (var i = 0u; i < sweep.farRowPairs; i++) {
        let depths = textureGather(ground, nearestSampler, vec2f(uv.x, row * texelUv.y));
        highest = max(highest, max(depths.wz, depths.xy));
        row += 2;
    }
    var pair = sweep.firstPair + thread.x;
    for (var i = 0u; i < sweep.rowPairs; i++) {
        let depths = textureGather(ground, nearestSampler, vec2f(uv.x, row * texelUv.y));
        // A row gets only the ground before it, since a receiver may lie sunward of its own row's ridge.
        horizonPairsM[pair] = sweep.lowM + sweep.lengthM * highest;
        highest = max(highest, depths.wz);
        horizonPairsM[pair + sweep.columnPairs] = sweep.lowM + sweep.lengthM * highest;
        highest = max(highest, depths.xy);
        pair += 2 * sweep.columnPairs;
        row += 2;
    }
}
