// Draws the ground from above into the texels of a horizon map, each with the highest back-facing ground in its row.
// The mesh is level, and the relief comes from the height grid.
// import common/grid

@group(0) @binding(0) var nearestSampler: sampler;
@group(1) @binding(0) var heights: texture_2d<f32>;

struct Level {
    @builtin(position) clip: vec4f,
    // The grid's column and row, and the depth of a height of zero there.
    @location(0) point: vec3f,
    @location(1) @interpolate(flat) depthPerM: f32,
}

@vertex
fn vertex(
    @location(0) offsetM: vec3f,
    @location(1) uvSteps: vec2u,
    @location(2) heightM: f32,
    // The planes that give a position's clip x, clip y and depth.
    @location(3) across: vec4f,
    @location(4) along: vec4f,
    @location(5) depth: vec4f,
    // The mesh's corner and side in the grid.
    @location(6) inGrid: vec3f,
    @location(7) depthPerM: f32,
) -> Level {
    let position = vec4f(offsetM, 1);
    let cell = inGrid.xy + vec2f(uvSteps) * (inGrid.z / VERTEX_STEPS);
    let clip = vec4f(dot(across, position), dot(along, position), 0.5, 1);
    return Level(clip, vec3f(cell, dot(depth, position) - heightM * depthPerM), depthPerM);
}

// The depth of the ground at a point, or 0 unless it falls away from the sun just beyond. run leads to the next row.
fn backFacingDepth(point: vec3f, run: vec3f, depthPerM: f32) -> f32 {
    const JUST_BEYOND_CELLS = 1e-3;
    let corner = floor(point.xy + select(vec2f(-JUST_BEYOND_CELLS), vec2f(JUST_BEYOND_CELLS), run.xy > vec2f(0)));
    let cell = textureGather(0, heights, nearestSampler, (corner + 1) * (1 / GRID_SIDE));
    let at = point.xy - corner;
    let falls = run.z + depthPerM * dot(cellRise(cell, at), run.xy) < 0;
    return select(0, point.z + depthPerM * cellHeight(cell, at), falls);
}

// Bilinear ground has its ridges on the grid's lines. So it is sampled where the row crosses them, or else at its end.
@fragment
fn fragment(level: Level) -> @builtin(frag_depth) f32 {
    let run = dpdy(level.point);
    let start = level.point - run / 2;
    let toLines = select(fract(start.xy), 1 - fract(start.xy), run.xy > vec2f(0));
    let shares = min(toLines / max(abs(run.xy), vec2f(1e-9)), vec2f(1));
    let first = backFacingDepth(start + shares.x * run, run, level.depthPerM);
    let second = backFacingDepth(start + shares.y * run, run, level.depthPerM);
    return saturate(max(first, second));
}
