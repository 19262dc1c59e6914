// The uniforms of a frame. Eye space has the world's axes and the eye as its origin, in metres.

const NEAR_PLANE_M = 0.05; // Go globe: NearPlaneM
const MAX_CASCADES = 8; // Go shadows: MaxCascades
// The tangent of the sun's angular radius.
const SUN_RADIUS = 0.00465; // Go shadows: SunRadius
const EARTH_RADIUS_M = 6378137.0; // Go globe: EquatorRadiusM
// Scaling by these turns the ellipsoid into a sphere.
const POLAR_STRETCH = 1.0033640898; // Go globe: EquatorRadiusM / PolarRadiusM
const SPHERE_FROM_WORLD = vec3f(1, 1, POLAR_STRETCH);

struct Cascade { // Go internal/render/pass: cascadeUniforms
    // The scale and the offset take light space, measured from the eye, to a texel's column, row and depth.
    scale: vec3f,
    // The depth of the receiver nearest the sun.
    receivers: f32,
    offset: vec3f,
    endM: f32,
    texelM: vec2f,
    texels: vec2f,
}

struct Horizon { // Go internal/render/pass: horizonUniforms
    // These take distances from the eye, along lightX and lightSunward, to a column and a row.
    scaleAndOffset: vec4f,
    // The numbers of columns and rows, which are 0 where no ground casts, and the index of the first texel.
    sizeAndFirst: vec3i,
}

struct Frame { // Go internal/render/pass: uniforms from cascadeEndsM
    cascadeEndsM: array<vec4f, 2>,
    cascades: array<Cascade, MAX_CASCADES>,
    horizons: array<Horizon, MAX_CASCADES>,
    clipFromEye: mat4x4f,
    // At a view depth of one metre, forward is the canvas's centre, and right and up lead from there to its edges.
    forward: vec3f,
    // Multiplied by a view depth, this gives the size there of the pixel that the LOD was chosen for.
    detailSlope: f32,
    right: vec3f,
    exposure: f32,
    up: vec3f,
    mapSize: f32,
    toSun: vec3f,
    cascadeCount: u32,
    lightX: vec3f,
    // The cosines of the zenith angles of the sea's horizon and of the air's edge.
    horizonCos: f32,
    lightY: vec3f,
    airEdgeCos: f32,
    eyeOnSphere: vec3f,
    eyeHeightM: f32,
    zenith: vec3f,
    // No receiver has a smaller view depth.
    nearestM: f32,
    // The horizontal direction towards the sun.
    sunward: vec3f,
    // The eye's y in light space, as the horizon maps measure it.
    eyeOverHorizonsM: f32,
    lightSunward: vec3f,
    // A shadows.Warp, with its rows as columns.
    warp: mat3x3f,
    logScale: f32,
    logOffset: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var nearestSampler: sampler;
@group(0) @binding(2) var linearSampler: sampler;

// A cascade's scale and offset. Each read by a pixel's own index is dear, so a shader reads them once.
struct MapTransform {
    scale: vec3f,
    offset: vec3f,
}

fn transformOf(layer: u32) -> MapTransform {
    return MapTransform(frame.cascades[layer].scale, frame.cascades[layer].offset);
}

// Rotates eye space into light space, where z points at the sun and x is horizontal.
fn toLight(eye: vec3f) -> vec3f {
    return eye * mat3x3f(frame.lightX, frame.lightY, frame.toSun);
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.299, 0.587, 0.114));
}
