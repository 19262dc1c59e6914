// What every pass knows of the frame; internal/render/uniforms.go fills it in.
// "Eye" space has the world's axes and the eye as its origin, in metres.

const NEAR_PLANE_M = 0.05;
// The tangent of half the sun's width.
const SUN_RADIUS = 0.00465;
const EARTH_RADIUS_M = 6378137.0;
// Stretches the ellipsoid into a sphere.
const SPHERE_FROM_WORLD = vec3f(1, 1, 1.0033640898);

struct Cascade {
    // From light-aligned eye space to a texel's column and row, and its depth.
    scale: vec3f,
    // The depth of the receiver nearest the sun.
    receivers: f32,
    offset: vec3f,
    endM: f32,
    texelM: vec2f,
    texels: vec2f,
}

// How a pass draws casters into a map.
struct Projection {
    clipFromEye: mat4x4f,
    // What a pass that measures depth itself goes by: see measure.wgsl.
    @size(192) measure: vec4f,
}

struct Frame {
    cascadeEndsM: array<vec4f, 2>,
    cascades: array<Cascade, 8>,
    clipFromEye: mat4x4f,
    // At a depth of one metre, the canvas's centre and the steps to its edges.
    forward: vec3f,
    // Times a depth, the size of the pixel that detail was chosen for.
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
    // No receiver is shallower than this.
    nearestM: f32,
    // Level, and towards the sun.
    sunward: vec3f,
    // A shadows.Warp, with its rows as columns.
    warp: mat3x3f,
    logScale: f32,
    logOffset: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var nearestSampler: sampler;
@group(0) @binding(2) var linearSampler: sampler;

// Turns eye space to the sun: z points at it, and x is level.
fn toLight(eye: vec3f) -> vec3f {
    return eye * mat3x3f(frame.lightX, frame.lightY, frame.toSun);
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.299, 0.587, 0.114));
}
