// A shadow receiver: the surface that the G-buffer holds at a pixel, and whether a shadow can fall on it.
// import common/gbuffer common/screen

const NORMAL_SHADING: bool = true;
const MAX_DISTANCE_M: f32 = 0.0;
const GROUND_RECEIVES: bool = true;
const BUILDINGS_RECEIVE: bool = true;
const HAS_MODELS: bool = true;

// No open ground lies lower than this, so a ray that passes beneath it is blocked by the Earth.
const LOWEST_GROUND_M = -500.0;
// Rounding can put the ground at a wall's foot inside the building, where nothing shades it.
// A step over the surface towards the eye takes it out again.
const STEP_BACK_PX = 0.25;
const BLEND_SHARE = 0.1; // Go shadows: BlendShare

@group(1) @binding(0) var gbuffer: texture_2d<u32>;
@group(1) @binding(1) var shadowMaps: texture_depth_2d_array;
@group(1) @binding(2) var shadowSampler: sampler_comparison;
@group(1) @binding(3) var skyTable: texture_2d<f32>;

struct Receiver {
    surface: Surface,
    pixel: vec2i,
    sky: bool,
    depthM: f32,
    // The size of the pixel, perpendicular to the view.
    pixelM: f32,
    // The position on the true ground, which the mesh only approximates.
    eyeM: vec3f,
    up: vec3f,
    heightM: f32,
    // The cosine of the sun's angle to the exact surface, to within a factor of √3.
    facetSunCos: f32,
    cascade: u32,
    // From 0 to 1, and evenly spread over any few pixels.
    noise: f32,
}

fn surfaceAt(pixel: vec2i) -> Surface {
    return unpackSurface(textureLoad(gbuffer, pixel, 0));
}

fn receiverAt(screen: Screen) -> Receiver {
    let pixel = vec2i(screen.pixel.xy);
    let ray = screen.ray;
    let surface = surfaceAt(pixel);
    let depthM = NEAR_PLANE_M / max(surface.depth, 1e-12);
    let meshM = ray * depthM;
    let onSphere = frame.eyeOnSphere + meshM * SPHERE_FROM_WORLD;
    let radiusM = length(onSphere);
    let up = onSphere * SPHERE_FROM_WORLD * (1 / radiusM);
    let pixelM = frame.detailSlope * depthM;
    let towardEye = surface.normal * dot(ray, surface.normal) - ray;
    let eyeM = meshM + (up * surface.liftPx + towardEye * STEP_BACK_PX) * pixelM;
    let facetSunCos = dot(surface.facet, frame.toSun);
    let heightM = radiusM - EARTH_RADIUS_M;
    let noise = fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403)));
    let sky = surface.depth == 0;
    return Receiver(surface, pixel, sky, depthM, pixelM, eyeM, up, heightM, facetSunCos, cascadeAt(depthM), noise);
}

// How far off its surface a shadow ray or a stencil test starts, in pixels. A model needs more, since its own faces
// can shade it from either side.
fn clearancePx(receiver: Receiver, usualPx: f32) -> f32 {
    return select(usualPx, 0.3, isModel(receiver));
}

fn isModel(receiver: Receiver) -> bool {
    return HAS_MODELS & ((receiver.surface.layer == MODEL) | (receiver.surface.layer == MESH_BUILDING));
}

// Whether the sun would reach it if nothing cast a shadow.
fn facesSun(receiver: Receiver) -> bool {
    let night = dot(receiver.up, frame.toSun) < -sqrt(2 * max(receiver.heightM - LOWEST_GROUND_M, 0) / EARTH_RADIUS_M);
    return !receiver.sky & !night & (!NORMAL_SHADING | (receiver.facetSunCos > 0));
}

fn receivesShadows(receiver: Receiver) -> bool {
    let layer = receiver.surface.layer;
    return (!HAS_MODELS | (layer != UNSHADOWED_MODEL)) & (GROUND_RECEIVES | (layer != GROUND))
        & (BUILDINGS_RECEIVE | ((layer != BUILDING) & (layer != MESH_BUILDING)))
        & ((MAX_DISTANCE_M == 0) | (receiver.depthM < MAX_DISTANCE_M));
}

fn readsShadows(receiver: Receiver) -> bool {
    return facesSun(receiver) & receivesShadows(receiver);
}

fn cascadeAt(depthM: f32) -> u32 {
    let ended = vec4u(frame.cascadeEndsM[0] <= vec4f(depthM)) + vec4u(frame.cascadeEndsM[1] <= vec4f(depthM));
    return ended.x + ended.y + ended.z + ended.w;
}
