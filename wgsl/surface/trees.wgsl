// The G-buffer pass for trees.
// import common/frame common/gbuffer surface/tree_$detail

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) colour: vec3f,
    @location(3) @interpolate(flat) pattern: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let vertex = treeVertex(index);
    if vertex.inRun >= vertex.run.count {
        var unused: Corner;
        unused.clip = NOWHERE;
        return unused;
    }
    let point = treePoint(treeOf(vertex.run, vertex.inRun), vertex, vec3f(0));
    let clip = frame.clipFromEye * vec4f(point.eyeM, 1);
    return Corner(clip, point.normal, point.uv, point.colour, point.pattern);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4u {
    let tone = treeTone(corner.uv, corner.pattern, corner.clip.xy);
    if tone == 0 {
        discard;
    }
    let normal = normalize(corner.normal);
    return packSurface(Surface(corner.colour * tone, 0, normal, normal, PLAIN, TREE, corner.clip.z));
}
