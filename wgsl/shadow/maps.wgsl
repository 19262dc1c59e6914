// Looks a receiver up in the shadow maps. The warp supplies texelAt and texelAxesM, and the filter filterShadow.
// import common/receiver shadow/warp_$warp shadow/filter_$filter

// The biases of shadows.Offsets. Those with OWN_ are for a receiver that is itself drawn into the map.
const CONSTANT_BIAS: f32 = 0.0;
const SLOPE_BIAS: f32 = 0.0;
const NORMAL_BIAS: f32 = 0.0;
const OWN_CONSTANT_BIAS: f32 = 0.0;
const OWN_SLOPE_BIAS: f32 = 0.0;
const OWN_NORMAL_BIAS: f32 = 0.0;
const OWN_MESH_PX: f32 = 0.0;
const PLANE_BIAS: f32 = 0.0;
const DRAWS_FRONTS: bool = false;
const GROUND_IN_MAPS: bool = true;
// Where one cascade blends into the next, each pixel reads one or the other. Maps as fine as the pixels need no more.
const DITHERS_BLEND: bool = false;

const MAX_SLOPE = 2.0;
const MAX_OWN_SLOPE = 12.0;
// How far a receiver in a hollow is lifted for its second lookup: past the casters' error and the filter's radius.
const HOLLOW_PX = 0.2;
const HOLLOW_TEXELS = vec2f(0.4, 0.8);
// A rotation by the golden angle, which spreads samples evenly over a disc.
const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

struct MapPoint {
    texel: vec2f,
    depth: f32,
    layer: u32,
    // The change in the receiver's depth over a column and a row, under the receiver-plane bias.
    tilt: vec2f,
    // A step of one column and of one row, in light space.
    axesM: mat2x2f,
    pixelM: f32,
    uvPerTexel: f32,
}

// The rise towards the sun of the receiver's plane, from screen-space derivatives
// (Isidoro 2006). Across a silhouette they mean nothing, hence the limit.
fn planeRise(lightM: vec3f) -> vec2f {
    let normal = cross(dpdx(lightM), dpdy(lightM));
    return -normal.xy * sign(normal.z) / max(abs(normal.z), length(normal) / MAX_OWN_SLOPE + 1e-20);
}

// The share of the light that one map lets through to a receiver, which is at lightM on a plane with some rise.
fn lookUp(receiver: Receiver, wanted: bool, layer: u32, lightM: vec3f, rise: vec2f) -> f32 {
    let normal = toLight(receiver.surface.normal);
    // A model is in the map too, but has its slope-scaled bias there.
    let constantBias = select(CONSTANT_BIAS, OWN_CONSTANT_BIAS, isModel(receiver));
    let ownBias = vec4f(OWN_CONSTANT_BIAS, OWN_SLOPE_BIAS, OWN_NORMAL_BIAS, MAX_OWN_SLOPE);
    let bias = select(vec4f(constantBias, SLOPE_BIAS, NORMAL_BIAS, MAX_SLOPE), ownBias, DRAWS_FRONTS);
    let slope = min(1 / max(normal.z, 1e-3), bias.w);

    let map = transformOf(layer);
    let axesM = texelAxesM(map, lightM.xy);
    let texelM = vec2f(length(axesM[0]), length(axesM[1]));
    let footprintM = length(normal.xy * axesM);
    var biased = lightM + normal * (bias.z * footprintM);
    biased.z += bias.x * min(texelM.x, texelM.y) + bias.y * slope * footprintM;
    let depthPerM = map.scale.z;
    let depth = biased.z * depthPerM + map.offset.z;
    let tilt = rise * axesM * depthPerM;
    let at = MapPoint(texelAt(map, biased.xy), depth, layer, tilt, axesM, receiver.pixelM, 1 / frame.mapSize);
    var lit = 0.0;
    if wanted {
        lit = filterShadow(at);
    }
    // In a hollow, the receiver or its filter can dip under the foot of the slope that
    // shades it. But ground that shades a higher point shades this one too.
    if GROUND_IN_MAPS && !DRAWS_FRONTS && receiver.surface.kind == RUGGED && lit > 0 {
        let stepM = toLight(receiver.up) * (HOLLOW_PX * receiver.pixelM + dot(HOLLOW_TEXELS, texelM));
        var higher = at;
        higher.texel = texelAt(map, biased.xy + stepM.xy);
        higher.depth += stepM.z * depthPerM;
        lit = min(lit, filterShadow(higher));
    }
    return lit;
}

fn mapVisibility(receiver: Receiver, wanted: bool) -> f32 {
    var lightM = toLight(receiver.eyeM);
    var rise = vec2f(0);
    if PLANE_BIAS > 0 {
        rise = PLANE_BIAS * planeRise(lightM);
    }
    if DRAWS_FRONTS {
        lightM += toLight(receiver.up) * (f32(receiver.surface.layer == GROUND) * OWN_MESH_PX * receiver.pixelM);
    }
    let dithered = cascadeAt(receiver.depthM / (1 - BLEND_SHARE * receiver.noise));
    var lit = lookUp(receiver, wanted, select(receiver.cascade, dithered, DITHERS_BLEND), lightM, rise);
    if !DITHERS_BLEND {
        let share = (1 - receiver.depthM / frame.cascades[receiver.cascade].endM) / BLEND_SHARE;
        if share < 1 {
            lit = mix(lookUp(receiver, wanted, receiver.cascade + 1, lightM, rise), lit, share);
        }
    }
    return lit;
}

fn inverse(matrix: mat2x2f) -> mat2x2f {
    return mat2x2f(matrix[1].y, -matrix[0].y, -matrix[1].x, matrix[0].x) * (1 / determinant(matrix));
}

// The four texels round a corner, as a gather lists them: south-west, south-east, north-east, north-west.
fn gatherDepths(at: MapPoint, corner: vec2f) -> vec4f {
    return textureGather(shadowMaps, nearestSampler, corner * at.uvPerTexel, at.layer);
}

// 1 for each of those texels that does not block the light.
fn gatherLit(at: MapPoint, corner: vec2f) -> vec4f {
    if PLANE_BIAS == 0 {
        return textureGatherCompare(shadowMaps, shadowSampler, corner * at.uvPerTexel, at.layer, at.depth);
    }
    let aside = corner - at.texel;
    let onPlane = at.depth + at.tilt.x * (aside.x + vec4f(-0.5, 0.5, 0.5, -0.5))
        + at.tilt.y * (aside.y + vec4f(0.5, 0.5, -0.5, -0.5));
    return step(gatherDepths(at, corner), max(onPlane, vec4f(0)));
}

// Sums a gather with the weights of its two columns and its two rows.
fn weigh(gathered: vec4f, columns: vec2f, rows: vec2f) -> f32 {
    return dot(gathered, columns.xyyx * rows.yyxx);
}

// Blends a gather at a share of the way from its north-west to its south-east.
fn blend(gathered: vec4f, share: vec2f) -> f32 {
    return weigh(gathered, vec2f(1 - share.x, share.x), vec2f(1 - share.y, share.y));
}

// One gather of comparisons, weighted bilinearly.
fn bilinearLit(at: MapPoint) -> f32 {
    let corner = floor(at.texel + 0.5);
    return blend(gatherLit(at, corner), at.texel + 0.5 - corner);
}
