// The one visibility term: how much of the sun reaches a pixel. A filter_*.wgsl
// supplies filterShadow.

// Biases, in texels. The maps hold only what faces away from the sun, so no lit
// surface can shade itself and these stay small.
// The normal offset covers how far a point may be from its texel's centre.
const NORMAL_BIAS = 0.5;
const CONSTANT_BIAS = 0.02;
const SLOPE_BIAS = 0.02;
const MOST_SLOPE = 2.0;
// How much higher a receiver in a hollow looks: over the casters' error and the filter's reach.
const HOLLOW_PX = 0.2;
const HOLLOW_TEXELS = vec2f(0.4, 0.8);
const SEAM_SHARE = 0.1;
// No open ground lies lower than this, so the Earth is solid beneath it.
const SOLID_EARTH_M = -500.0;

@group(1) @binding(0) var surfaces: texture_2d<u32>;
@group(1) @binding(1) var depths: texture_depth_2d;
@group(1) @binding(2) var shadowMaps: texture_depth_2d_array;
@group(1) @binding(3) var shadowSampler: sampler_comparison;
@group(1) @binding(4) var skyTable: texture_2d<f32>;

struct Receiver {
    surface: Surface,
    sky: bool,
    depthM: f32,
    eyeM: vec3f,
    up: vec3f,
    heightM: f32,
}

fn receiverAt(screen: Screen) -> Receiver {
    let depth = textureLoad(depths, vec2i(screen.pixel.xy), 0);
    let depthM = NEAR_PLANE_M / max(depth, 1e-12);
    let eyeM = screen.ray * depthM;
    let onSphere = frame.eyeOnSphere + eyeM * SPHERE_FROM_WORLD;
    let radiusM = length(onSphere);
    let surface = unpackSurface(textureLoad(surfaces, vec2i(screen.pixel.xy), 0).xy);
    return Receiver(surface, depth == 0, depthM, eyeM, onSphere * SPHERE_FROM_WORLD / radiusM, radiusM - EARTH_RADIUS_M);
}

fn cascadeAt(depthM: f32) -> u32 {
    return u32(dot(step(frame.cascadeEndsM[0], vec4f(depthM)) + step(frame.cascadeEndsM[1], vec4f(depthM)), vec4f(1)));
}

fn sunVisibility(receiver: Receiver) -> f32 {
    let lightFromEye = mat3x3f(frame.lightX, frame.lightY, frame.toSun);
    let up = receiver.up * lightFromEye;
    let night = up.z < -sqrt(2 * max(receiver.heightM - SOLID_EARTH_M, 0) / EARTH_RADIUS_M);
    let pixelM = frame.detailSlope * receiver.depthM;
    let lightM = receiver.eyeM * lightFromEye + up * (receiver.surface.liftPx * pixelM);
    let normal = receiver.surface.normal * lightFromEye;
    let slope = min(length(normal.xy) / max(normal.z, 1e-3), MOST_SLOPE);

    var visibility = 0.0;
    var remaining = f32(receiver.surface.kind != AVERTED && !night);
    // Once, or twice in the seam where a cascade fades into the next.
    for (var index = cascadeAt(receiver.depthM); remaining > 0; index++) {
        let cascade = &frame.cascades[index];
        let texelM = cascade.texelM;
        let footprintM = length(normal.xy * texelM);
        var biased = lightM + normal * (NORMAL_BIAS * footprintM);
        biased.z += CONSTANT_BIAS * min(texelM.x, texelM.y) + SLOPE_BIAS * slope * footprintM;
        let scale = cascade.scale;
        let inMap = biased * scale + cascade.offset;
        var lit = filterShadow(inMap.xy, index, inMap.z);
        // In a hollow, the receiver or its filter can dip under the foot of the slope that
        // shades it. But ground that shades a higher point shades this one too.
        if receiver.surface.kind == RUGGED && lit > 0 {
            let higher = inMap + up * scale * (HOLLOW_PX * pixelM + dot(HOLLOW_TEXELS, texelM));
            lit = min(lit, filterShadow(higher.xy, index, higher.z));
        }
        let share = remaining * saturate((1 - receiver.depthM / cascade.endM) / SEAM_SHARE);
        visibility += share * lit;
        remaining -= share;
    }
    return visibility;
}
