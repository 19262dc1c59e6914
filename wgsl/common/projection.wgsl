// The uniforms of a pass that draws casters into one shadow map.

struct Projection { // Go internal/render/pass: Projection
    clipFromEye: mat4x4f,
    // For the sun, the plane that depth is measured from. For a lamp, its position and the reciprocal of its range.
    @size(192) depthParameters: vec4f,
}
