// The outlines of the frusta view.
// import common/frame common/palette

struct LineEnd {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
}

// A negative cascade stands for a bounding volume.
@vertex
fn vertex(@location(0) eyeM: vec3f, @location(1) cascade: f32) -> LineEnd {
    return LineEnd(frame.clipFromEye * vec4f(eyeM, 1), select(cascadeColour(u32(cascade)), vec3f(0.75), cascade < 0));
}

@fragment
fn fragment(end: LineEnd) -> @location(0) vec4f {
    return vec4f(end.colour, luminance(end.colour));
}
