// Smooths edges after the idea of FXAA (Lottes 2009): find how far a stair step
// runs either way, and blend across the edge by the pixel's place on that step.
// import common/screen

const MIN_CONTRAST = 0.06;
const SEARCH_STEPS = 5;

// Luminance is in alpha.
@group(1) @binding(0) var lit: texture_2d<f32>;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let pixelUv = 1 / vec2f(textureDimensions(lit));
    let northWest = textureGather(3, lit, nearestSampler, screen.uv - pixelUv / 2);
    let southEast = textureGather(3, lit, nearestSampler, screen.uv + pixelUv / 2);
    let centre = northWest.y;
    // To the west, north, east and south.
    let changes = vec4f(northWest.xz, southEast.zx) - centre;
    let steps = abs(changes);
    let contrasts = max(steps.xy, steps.zw);
    let level = contrasts.y > contrasts.x;
    let contrast = max(contrasts.x, contrasts.y);

    let forward = select(steps.z > steps.x, steps.w > steps.y, level);
    let pair = select(changes.xy, changes.zw, forward);
    let change = select(pair.x, pair.y, level);
    let across = select(vec2f(pixelUv.x, 0), vec2f(0, pixelUv.y), level) * select(-1.0, 1.0, forward);
    let along = select(vec2f(0, pixelUv.y), vec2f(pixelUv.x, 0), level);
    let edgeUv = screen.uv + across / 2;

    // Each way: how far the edge runs, and which side has taken over where it ends.
    var runsPx = vec2f(0);
    var drifts = vec2f(0);
    var running = vec2(contrast > MIN_CONTRAST);
    var steppedTimes = 0.0;
    if running.x {
        loop {
            runsPx += vec2f(running) * max(1, steppedTimes);
            let before = textureSampleLevel(lit, linearSampler, edgeUv - along * runsPx.x, 0).a;
            let after = textureSampleLevel(lit, linearSampler, edgeUv + along * runsPx.y, 0).a;
            drifts = (vec2f(before, after) - centre) / change - 0.5;
            running = abs(drifts) < vec2f(0.25);
            continuing {
                steppedTimes += 1;
                break if steppedTimes >= SEARCH_STEPS || !any(running);
            }
        }
    }
    let nearerDrift = select(drifts.y, drifts.x, runsPx.x < runsPx.y);
    let onStep = select(0, 0.5 - (min(runsPx.x, runsPx.y) - 0.5) / (runsPx.x + runsPx.y - 1), nearerDrift >= 0.25);
    // A lone pixel has no step, but is still softened.
    let lone = min(0.3, abs(dot(changes, vec4f(0.1))) / max(contrast, MIN_CONTRAST));
    return vec4f(textureSampleLevel(lit, linearSampler, screen.uv + across * max(onStep, lone), 0).rgb, 1);
}
