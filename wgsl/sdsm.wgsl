// Sample distribution shadow maps (Lauritzen, Salvi and Lefohn 2011). Three compute passes
// fit the cascades to the pixels that will read them: the range of their depths, the
// bounds of those in each split, and then the cascades, which are copied over the frame's.

const LAMBDA: f32 = 0.9;
// As in shadows.Splits; 0 for a scheme that is not cut short.
const LONGEST_RATIO: f32 = 0.0;

const TILE_PX = 8u;
const MARGIN_TEXELS = 5.0;

// Each is the greatest of some floats, as ordered() has them. A least one is kept negated.
struct Extremes {
    depths: array<atomic<u32>, 2>,
    bounds: array<array<atomic<u32>, 4>, 8>,
}

// The start of the frame's uniform buffer.
struct Fitted {
    projections: array<Projection, 8>,
    endsM: array<f32, 8>,
    cascades: array<Cascade, 8>,
}

@group(2) @binding(0) var<storage, read_write> extremes: Extremes;
@group(2) @binding(1) var<storage, read_write> fitted: Fitted;

const NONE = -1e30;

// Atomics take only integers. These have the floats' order, and all are above 0.
fn ordered(value: f32) -> u32 {
    return bitcast<u32>(value) ^ select(0x80000000u, 0xffffffffu, bitcast<i32>(value) < 0);
}

fn unordered(bits: u32) -> f32 {
    return select(bitcast<f32>(bits ^ select(0xffffffffu, 0x80000000u, bits >= 0x80000000u)), 0, bits == 0);
}

// The depth, and the place across the sun's rays, of a pixel of a tile. The depth is 0 if it reads no map.
fn sampleAt(tile: vec2u, index: u32) -> vec3f {
    let size = vec2f(textureDimensions(depths));
    let pixel = min(vec2f(tile * TILE_PX + vec2u(index % TILE_PX, index / TILE_PX)), size - 1) + 0.5;
    let clip = 2 * pixel / size - 1;
    let receiver = receiverAt(pixel, frame.forward + clip.x * frame.right - clip.y * frame.up);
    return vec3f(toLight(receiver.eyeM).xy, select(0, receiver.depthM, facesSun(receiver) & receivesShadows(receiver)));
}

fn splitsM() -> array<f32, 8> {
    let nearM = max(-unordered(atomicLoad(&extremes.depths[0])), NEAR_PLANE_M);
    let farM = max(unordered(atomicLoad(&extremes.depths[1])), nearM);
    let count = f32(frame.cascadeCount);
    let longest = select(max(LONGEST_RATIO, pow(farM / nearM, 1 / count)), 1e9, LONGEST_RATIO == 0);
    var endsM: array<f32, 8>;
    var endM = nearM;
    for (var i = 0u; i < 8; i++) {
        let share = saturate(f32(i + 1) / count);
        endM = min(mix(mix(nearM, farM, share), nearM * pow(farM / nearM, share), LAMBDA), endM * longest);
        endsM[i] = select(1e30, endM, i + 1 < frame.cascadeCount);
    }
    return endsM;
}

@compute @workgroup_size(8, 8)
fn reduceDepths(@builtin(global_invocation_id) id: vec3u) {
    var most = vec2f(NONE);
    for (var i = 0u; i < TILE_PX * TILE_PX; i++) {
        let depthM = sampleAt(id.xy, i).z;
        most = select(most, max(most, vec2f(-depthM, depthM)), depthM > 0);
    }
    if most.y > NONE {
        atomicMax(&extremes.depths[0], ordered(most.x));
        atomicMax(&extremes.depths[1], ordered(most.y));
    }
}

@compute @workgroup_size(8, 8)
fn reduceBounds(@builtin(global_invocation_id) id: vec3u) {
    let endsM = splitsM();
    var most = array<vec4f, 8>(vec4f(NONE), vec4f(NONE), vec4f(NONE), vec4f(NONE), vec4f(NONE), vec4f(NONE), vec4f(NONE), vec4f(NONE));
    for (var i = 0u; i < TILE_PX * TILE_PX; i++) {
        let sample = sampleAt(id.xy, i);
        // A pixel in a seam reads the next cascade too. The slack covers its own rounding in the lighting pass.
        var startM = 0.0;
        for (var layer = 0u; sample.z > startM * (0.999 - SEAM_SHARE); layer++) {
            startM = endsM[layer];
            most[layer] = select(most[layer], max(most[layer], vec4f(-sample.xy, sample.xy)), sample.z < startM * 1.001);
        }
    }
    for (var layer = 0u; layer < frame.cascadeCount; layer++) {
        for (var side = 0; side < 4 && most[layer].x > NONE; side++) {
            atomicMax(&extremes.bounds[layer][side], ordered(most[layer][side]));
        }
    }
}

@compute @workgroup_size(8)
fn fit(@builtin(local_invocation_index) layer: u32) {
    var most: vec4f;
    for (var side = 0; side < 4; side++) {
        most[side] = unordered(atomicLoad(&extremes.bounds[layer][side]));
    }
    let texelM = max((most.xy + most.zw) / (frame.mapSize - 2 * MARGIN_TEXELS), vec2f(1e-3));
    let centreM = (most.zw - most.xy) / 2;
    let scale = vec2f(1, -1) / texelM;

    // Depth stays as the bounding volumes gave it: it must reach casters that no pixel shows.
    var cascade = frame.cascades[layer];
    cascade.scale = vec3f(scale, cascade.scale.z);
    cascade.offset = vec3f(frame.mapSize / 2 - centreM * scale, cascade.offset.z);
    cascade.endM = splitsM()[layer];
    cascade.texelM = texelM;
    fitted.cascades[layer] = cascade;
    fitted.endsM[layer] = cascade.endM;

    let clipPerM = 2 / (texelM * frame.mapSize);
    let depth = vec4f(frame.toSun * cascade.scale.z, cascade.offset.z);
    let rows = mat4x4f(vec4f(frame.lightX, -centreM.x) * clipPerM.x, vec4f(frame.lightY, -centreM.y) * clipPerM.y, depth, vec4f(0, 0, 0, 1));
    fitted.projections[layer] = Projection(transpose(rows), depth);
}
