// Traces a shadow ray through the BVH of one instance, without a stack.
// import shadow/bvh

struct Node { // Go scene/bvh: Node
    low: vec3f,
    skip: u32,
    high: vec3f,
    leaf: u32,
}

struct Triangle { // Go scene/bvh: Triangle
    a: vec3f,
    cutout: u32,
    b: vec3f,
    c: vec3f,
}

// Avoids a division by zero.
fn reciprocal(direction: vec3f) -> vec3f {
    return 1 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
}

// Where a ray enters and leaves a box, from its distances to the box's two corners. It misses if the first is greater.
fn slabTest(toLow: vec3f, toHigh: vec3f) -> vec2f {
    let enter = min(toLow, toHigh);
    let leave = max(toLow, toHigh);
    return vec2f(max(max(enter.x, enter.y), max(enter.z, 0)), min(min(leave.x, leave.y), leave.z));
}

fn hitsMesh(instance: u32, eyeM: vec3f, toward: vec3f) -> bool {
    let axes = instances[instance].eyeFromLocal;
    let perScale2 = 1 / dot(axes[0], axes[0]);
    let origin = (eyeM - instances[instance].originM) * axes * perScale2;
    let direction = toward * axes * perScale2;
    let perDirection = reciprocal(direction);
    let nodes = instances[instance].nodes;
    let triangles = instances[instance].triangles;
    let closed = instances[instance].closed != 0;

    for (var at = nodes; at < triangles;) {
        let low = bvhData[at];
        let high = bvhData[at + 1];
        let node = Node(bitcast<vec3f>(low.xyz), low.w, bitcast<vec3f>(high.xyz), high.w);
        let span = slabTest((node.low - origin) * perDirection, (node.high - origin) * perDirection);
        let crosses = span.x <= 1.00001 * span.y;
        at = select(nodes + 2 * node.skip, at + 2, crosses);
        for (var i = 0u; i < select(0, node.leaf % 8, crosses); i++) {
            if hitsTriangle(instance, triangles + 3 * (node.leaf / 8 + i), closed, origin, direction) {
                return true;
            }
        }
    }
    return false;
}

// Möller and Trumbore (1997). In a closed mesh only the faces that the ray enters by count, so no face shades itself.
fn hitsTriangle(instance: u32, at: u32, closed: bool, origin: vec3f, direction: vec3f) -> bool {
    const OVERLAP = 1e-5;
    let first = bvhData[at];
    let corners = Triangle(bitcast<vec3f>(first.xyz), first.w, positionAt(at + 1), positionAt(at + 2));
    let toB = corners.b - corners.a;
    let toC = corners.c - corners.a;
    let across = cross(direction, toC);
    let along = cross(origin - corners.a, toB);
    let facing = dot(toB, across);
    let weights = vec2f(dot(origin - corners.a, across), dot(direction, along)) / facing;
    let hits = select(facing != 0, facing > 0, closed) & (dot(toC, along) * facing > 0)
        & (min(weights.x, weights.y) >= -OVERLAP) & (weights.x + weights.y <= 1 + OVERLAP);
    return hits && (corners.cutout == 0 || stopsLight(instance, corners.cutout, weights));
}
