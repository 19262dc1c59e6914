// Traces a shadow ray through the bilinear height field of a patch. Maximum mipmaps skip the blocks of cells that lie
// wholly beneath the ray (Tevs, Ihrke and Seidel 2008).
// import shadow/trace_bvh

const GRID_SIDE = 259u; // Go globe/terrain: GridSide
// After a grid's heights come the maximum heights of each block of 4, 16 and 64 cells.
const BLOCK_LEVELS = 3u; // Go internal/render/technique: blockLevels
const BLOCKS_SIDE = 65u; // Go internal/render/technique: blocksSide

struct Patch { // Go internal/render/technique: tracedPatch
    boundsM: vec4f,
    originM: vec3f,
    highZ: f32,
    eyeFromLocal: mat3x3f,
    halfM: vec3f,
    heights: u32,
    // The centre's column, row and height.
    centreInGrid: vec3f,
    tanLat: f32,
    // Eastward and northward: cells to a metre, and the curvature of the Earth.
    cellsPerM: vec2f,
    curvature: vec2f,
}

struct Patches { // Go internal/render/technique: patchLists
    // The index of each cascade's first patch, and then the end of the last cascade's.
    firsts: array<u32, 12>,
    list: array<Patch>,
}

@group(2) @binding(2) var<storage> heights: array<f32>;
@group(2) @binding(3) var<storage> patches: Patches;

// The map projection and the height, to second order about the patch's centre.
fn toGrid(localM: vec3f, curvature: vec2f, tanLat: f32) -> vec3f {
    let onGround = localM.xy * (1 - localM.z * curvature);
    let eastM = onGround.x + localM.x * localM.y * tanLat * curvature.x;
    let northM = onGround.y + (localM.y * localM.y * curvature.y - localM.x * localM.x * curvature.x) * tanLat / 2;
    return vec3f(eastM, northM, localM.z + dot(localM.xy * localM.xy, curvature) / 2);
}

fn hitsGround(index: u32, eyeM: vec3f, toward: vec3f) -> bool {
    let axes = patches.list[index].eyeFromLocal;
    let origin = (eyeM - patches.list[index].originM) * axes;
    let direction = toward * axes;
    let perDirection = reciprocal(direction);
    let halfM = patches.list[index].halfM;
    let span = slabTest((-halfM - origin) * perDirection, (halfM - origin) * perDirection);
    let enterM = span.x;
    let lengthM = span.y - enterM;
    if lengthM <= 0 {
        return false;
    }

    // In the grid, the ray is start + s·(velocity + s·bend), for s from 0 to 1.
    let curvature = patches.list[index].curvature;
    let tanLat = patches.list[index].tanLat;
    let first = toGrid(origin + direction * enterM, curvature, tanLat);
    let last = toGrid(origin + direction * (enterM + lengthM), curvature, tanLat);
    // The part of toGrid that is not linear gives the bend, with no difference of large numbers.
    let runM = direction * lengthM;
    let scale = vec3f(patches.list[index].cellsPerM, 1);
    let bend = (toGrid(runM, curvature, tanLat) - runM) * scale;
    let start = patches.list[index].centreInGrid + first * scale;
    return march(patches.list[index].heights, start, (last - first) * scale - bend, bend);
}

fn march(grid: u32, start: vec3f, velocity: vec3f, bend: vec3f) -> bool {
    // This is more than a patch's diagonal takes, cell by cell and level by level.
    const MAX_STEPS = 1024;
    let nudge = 2e-3 / max(max(abs(velocity.x), abs(velocity.y)), 1);
    var level = 2u;
    var s = 0.0;
    for (var steps = 0; s < 1 && steps < MAX_STEPS; steps++) {
        let here = start + s * (velocity + s * bend);
        let rate = velocity + 2 * s * bend;
        let side = f32(1u << (2 * level));
        let block = floor(here.xy / side);
        let toEdges = abs((block + step(vec2f(0), rate.xy)) * side - here.xy) / max(abs(rate.xy), vec2f(1e-12));
        let run = min(min(toEdges.x, toEdges.y), 1 - s);
        let inside = all(here.xy >= vec2f(0)) & all(here.xy < vec2f(f32(GRID_SIDE - 1)));
        let cell = grid + u32(block.y) * GRID_SIDE + u32(block.x);
        if inside && level == 0 && entersCell(cell, here - vec3f(block, 0), rate * run, bend.z * run * run) {
            return true;
        }
        // A line only bends away from the Earth, so it never sinks faster than it does now.
        let lowestM = here.z + min(rate.z * run, 0);
        let inBlocks = ((level - 1) * BLOCKS_SIDE + u32(block.y)) * BLOCKS_SIDE + u32(block.x);
        if inside && level > 0 && lowestM < heights[grid + GRID_SIDE * GRID_SIDE + inBlocks] {
            level--;
        } else if !inside && level > 0 {
            level = 0;
        } else {
            s += run + nudge;
            let next = floor((start.xy + s * (velocity.xy + s * bend.xy)) / (4 * side));
            level = min(level + u32(any(next != floor(block / 4))), BLOCK_LEVELS);
        }
    }
    return false;
}

// Over a cell, the ray's height above the ground is a quadratic. It is blocked where it is
// under the ground and still sinking, so one that starts a little too low is not blocked as it climbs out.
fn entersCell(northWest: u32, here: vec3f, run: vec3f, bendM: f32) -> bool {
    let cornerM = heights[northWest];
    let rise = vec2f(heights[northWest + 1], heights[northWest + GRID_SIDE]) - cornerM;
    let twist = heights[northWest + GRID_SIDE + 1] - cornerM - rise.x - rise.y;
    let above = here.z - cornerM - dot(rise, here.xy) - twist * here.x * here.y;
    let climb = run.z - dot(rise + twist * here.yx, run.xy);
    let curve = bendM - twist * run.x * run.y;
    let lowest = select(1, saturate(-climb / (2 * curve)), curve > 0);
    return (above + lowest * (climb + lowest * curve) < 0) & (min(climb, climb + 2 * curve) < 0);
}
