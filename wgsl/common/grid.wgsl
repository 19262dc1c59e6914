// The bilinear ground of a height grid. A cell is its four heights as a gather lists them: south-west, south-east,
// north-east, north-west. A place in it runs from 0 to 1, eastward and southward.

const GRID_SIDE = 259.0; // Go globe/terrain: GridSide
const VERTEX_STEPS = 32768.0; // Go globe/terrain: VertexSteps

fn cellHeight(cell: vec4f, at: vec2f) -> f32 {
    let edges = mix(cell.wx, cell.zy, at.x);
    return mix(edges.x, edges.y, at.y);
}

// The rise across the cell eastward and southward.
fn cellRise(cell: vec4f, at: vec2f) -> vec2f {
    return mix(cell.zx - cell.w, cell.yy - cell.xz, at.yx);
}
