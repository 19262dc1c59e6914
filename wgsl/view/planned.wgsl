// The lighting pass of the shaded view, with a site plan draped over the ground.
// import view/shading

struct Plan { // Go internal/render: planUniforms
    // From eye space to the texture's u and v.
    across: vec4f,
    down: vec4f,
    opacity: f32,
}

@group(2) @binding(8) var<storage> plan: Plan;
@group(2) @binding(9) var planTexture: texture_2d<f32>;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    var receiver = receiverAt(screen);
    let uv = vec4f(receiver.eyeM, 1) * mat2x4f(plan.across, plan.down);
    // The texture has no mipmaps, so thin lines need several samples to a pixel.
    let steps = mat2x2f(dpdx(uv), dpdy(uv));
    var ink = vec4f(0);
    for (var i = 0; i < 9; i++) {
        ink += textureSampleLevel(planTexture, linearSampler, uv + steps * (vec2f(vec2i(i % 3, i / 3) - 1) / 3), 0) / 9;
    }
    let covered = receiver.surface.layer == GROUND && all(uv == saturate(uv)) && dot(receiver.up, frame.zenith) > 0;
    ink *= plan.opacity * f32(covered);
    receiver.surface.colour = receiver.surface.colour * (1 - ink.a) + 0.92 * ink.rgb;
    return shade(screen, receiver, sunVisibility(receiver));
}
