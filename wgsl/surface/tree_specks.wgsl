// The G-buffer pass for trees of a few pixels. They come by the hundred thousand, so each has one normal and one
// colour, and its pixels have nothing to work out.
// import common/frame common/gbuffer surface/tree_far

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) surface: vec3u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let vertex = treeVertex(index);
    if vertex.inRun >= vertex.run.count {
        return Corner(NOWHERE, vec3u(0));
    }
    let point = treePoint(treeOf(vertex.run, vertex.inRun), vertex, vec3f(0));
    let normal = normalize(point.normal);
    let surface = packSurface(Surface(point.colour, 0, normal, normal, PLAIN, TREE, 0));
    return Corner(frame.clipFromEye * vec4f(point.eyeM, 1), surface.xyz);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4u {
    return vec4u(corner.surface, bitcast<u32>(corner.clip.z));
}
