// Rays through the hierarchy of a solid.

fn hitsSolid(placement: u32, eyeM: vec3f, toward: vec3f) -> bool {
    let axes = placements[placement].eyeFromLocal;
    let perScale2 = 1 / dot(axes[0], axes[0]);
    let origin = (eyeM - placements[placement].originM) * axes * perScale2;
    let direction = toward * axes * perScale2;
    let perDirection = 1 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    let nodes = placements[placement].nodes;
    let triangles = placements[placement].triangles;
    let closed = placements[placement].closed != 0;

    for (var at = nodes; at < triangles;) {
        let low = solids[at];
        let high = solids[at + 1];
        let first = (bitcast<vec3f>(low.xyz) - origin) * perDirection;
        let second = (bitcast<vec3f>(high.xyz) - origin) * perDirection;
        let enter = min(first, second);
        let leave = max(first, second);
        let crosses = max(max(enter.x, enter.y), max(enter.z, 0)) <= 1.00001 * min(min(leave.x, leave.y), leave.z);
        at = select(nodes + 2 * low.w, at + 2, crosses);
        for (var i = 0u; i < select(0, high.w % 8, crosses); i++) {
            if hitsTriangle(placement, triangles + 3 * (high.w / 8 + i), closed, origin, direction) {
                return true;
            }
        }
    }
    return false;
}

// Möller and Trumbore (1997). Of a closed solid only a face that the ray enters by counts, so none shades itself.
fn hitsTriangle(placement: u32, at: u32, closed: bool, origin: vec3f, direction: vec3f) -> bool {
    const OVERLAP = 1e-5;
    let first = solids[at];
    let a = bitcast<vec3f>(first.xyz);
    let toB = bitcast<vec3f>(solids[at + 1].xyz) - a;
    let toC = bitcast<vec3f>(solids[at + 2].xyz) - a;
    let across = cross(direction, toC);
    let along = cross(origin - a, toB);
    let facing = dot(toB, across);
    let weights = vec2f(dot(origin - a, across), dot(direction, along)) / facing;
    let hits = select(facing != 0, facing > 0, closed) & (dot(toC, along) * facing > 0) & (min(weights.x, weights.y) >= -OVERLAP) & (weights.x + weights.y <= 1 + OVERLAP);
    return hits && (first.w == 0 || stopsLight(placement, first.w, weights));
}
