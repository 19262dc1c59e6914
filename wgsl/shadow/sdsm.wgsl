// Sample distribution shadow maps (Lauritzen, Salvi and Lefohn 2011). Three compute passes
// fit the cascades to the pixels that will read them: the range of their depths, the
// bounds of those in each split, and then the cascades, which are copied over the frame's.
// import common/projection common/receiver

const LAMBDA: f32 = 0.9;
// The maximum ratio of a cascade's far depth to its near depth, as far as the count allows.
const MAX_RATIO: f32 = 1e9;

// Each thread reduces a square tile of pixels, and each workgroup a square of as many tiles.
const TILE_PX = 8u; // Go internal/render/technique: sampleTilePx
const MARGIN_TEXELS = 5.0; // Go shadows: marginTexels

struct Samples { // Go internal/render/technique: samples
    // These three are then copied over the start of the frame's uniform buffer.
    projections: array<Projection, MAX_CASCADES>,
    cascadeEndsM: array<f32, MAX_CASCADES>,
    cascades: array<Cascade, MAX_CASCADES>,
    // Each of these is a maximum, encoded by ordered(). A minimum is kept as the maximum of the negated values.
    bounds: array<array<atomic<u32>, 4>, MAX_CASCADES>,
    depths: array<atomic<u32>, 2>,
}

@group(2) @binding(0) var<storage, read_write> samples: Samples;

const NONE = -1e30;

// Atomics take only integers. This encoding keeps the order of the floats, and is never 0.
fn ordered(value: f32) -> u32 {
    return bitcast<u32>(value) ^ select(0x80000000u, 0xffffffffu, bitcast<i32>(value) < 0);
}

fn unordered(bits: u32) -> f32 {
    return select(bitcast<f32>(bits ^ select(0xffffffffu, 0x80000000u, bits >= 0x80000000u)), 0, bits == 0);
}

// The light-space x and y of a pixel of a tile, and its view depth, which is 0 if the pixel reads no map.
fn sampleAt(tile: vec2u, index: u32) -> vec3f {
    let size = vec2f(textureDimensions(gbuffer));
    let pixel = min(vec2f(tile * TILE_PX + vec2u(index % TILE_PX, index / TILE_PX)), size - 1) + 0.5;
    let receiver = receiverAt(screenAt(vec4f(pixel, 0, 1), pixel / size));
    return vec3f(toLight(receiver.eyeM).xy, select(0, receiver.depthM, readsShadows(receiver)));
}

fn splitsM() -> array<f32, MAX_CASCADES> {
    let nearM = max(-unordered(atomicLoad(&samples.depths[0])), NEAR_PLANE_M);
    let farM = max(unordered(atomicLoad(&samples.depths[1])), nearM);
    let count = f32(frame.cascadeCount);
    let maxRatio = max(MAX_RATIO, pow(farM / nearM, 1 / count));
    var endsM: array<f32, MAX_CASCADES>;
    var endM = nearM;
    for (var i = 0u; i < MAX_CASCADES; i++) {
        let share = saturate(f32(i + 1) / count);
        endM = min(mix(mix(nearM, farM, share), nearM * pow(farM / nearM, share), LAMBDA), endM * maxRatio);
        endsM[i] = select(1e30, endM, i + 1 < frame.cascadeCount);
    }
    return endsM;
}

@compute @workgroup_size(TILE_PX, TILE_PX)
fn reduceDepths(@builtin(global_invocation_id) id: vec3u) {
    var maxima = vec2f(NONE);
    for (var i = 0u; i < TILE_PX * TILE_PX; i++) {
        let depthM = sampleAt(id.xy, i).z;
        maxima = select(maxima, max(maxima, vec2f(-depthM, depthM)), depthM > 0);
    }
    if maxima.y > NONE {
        atomicMax(&samples.depths[0], ordered(maxima.x));
        atomicMax(&samples.depths[1], ordered(maxima.y));
    }
}

@compute @workgroup_size(TILE_PX, TILE_PX)
fn reduceBounds(@builtin(global_invocation_id) id: vec3u) {
    let endsM = splitsM();
    const EMPTY = vec4f(NONE);
    var maxima = array(EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY);
    for (var i = 0u; i < TILE_PX * TILE_PX; i++) {
        let sample = sampleAt(id.xy, i);
        // A pixel in a blend band reads the next cascade too. The slack covers rounding in the lighting pass.
        var startM = 0.0;
        for (var layer = 0u; sample.z > startM * (0.999 - BLEND_SHARE); layer++) {
            startM = endsM[layer];
            let widened = max(maxima[layer], vec4f(-sample.xy, sample.xy));
            maxima[layer] = select(maxima[layer], widened, sample.z < startM * 1.001);
        }
    }
    for (var layer = 0u; layer < frame.cascadeCount; layer++) {
        for (var side = 0; side < 4 && maxima[layer].x > NONE; side++) {
            atomicMax(&samples.bounds[layer][side], ordered(maxima[layer][side]));
        }
    }
}

@compute @workgroup_size(MAX_CASCADES)
fn fit(@builtin(local_invocation_index) layer: u32) {
    var maxima: vec4f;
    for (var side = 0; side < 4; side++) {
        maxima[side] = unordered(atomicLoad(&samples.bounds[layer][side]));
    }
    let texelM = max((maxima.xy + maxima.zw) / (frame.mapSize - 2 * MARGIN_TEXELS), vec2f(1e-3));
    let centreM = (maxima.zw - maxima.xy) / 2;
    let scale = vec2f(1, -1) / texelM;

    // Depth stays as the bounding volumes gave it: it must reach casters that no pixel shows.
    var cascade = frame.cascades[layer];
    cascade.scale = vec3f(scale, cascade.scale.z);
    cascade.offset = vec3f(frame.mapSize / 2 - centreM * scale, cascade.offset.z);
    cascade.endM = splitsM()[layer];
    cascade.texelM = texelM;
    samples.cascades[layer] = cascade;
    samples.cascadeEndsM[layer] = cascade.endM;

    let clipPerM = 2 / (texelM * frame.mapSize);
    let depth = vec4f(frame.toSun * cascade.scale.z, cascade.offset.z);
    let x = vec4f(frame.lightX, -centreM.x) * clipPerM.x;
    let y = vec4f(frame.lightY, -centreM.y) * clipPerM.y;
    samples.projections[layer] = Projection(transpose(mat4x4f(x, y, depth, vec4f(0, 0, 0, 1))), depth);
}
