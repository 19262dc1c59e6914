// The lighting pass of the normal picture.

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    return display(screen, shade(screen, receiver, sunVisibility(receiver)));
}
