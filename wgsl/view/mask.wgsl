// The lighting pass of the mask: the visibility term alone, and blue for the sky.
// import shadow/visibility

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    return vec4f(select(vec3f(sunVisibility(receiver)), vec3f(0, 0, 1), receiver.sky), 1);
}
