// The lighting pass that paints each surface in the colour of its cascade.
// import common/palette view/shading

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    var receiver = receiverAt(screen);
    receiver.surface.colour = cascadeColour(receiver.cascade);
    return shade(screen, receiver, sunVisibility(receiver));
}
