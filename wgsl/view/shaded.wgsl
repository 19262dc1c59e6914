// The lighting pass of the shaded view.
// import view/shading

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    return shade(screen, receiver, sunVisibility(receiver));
}
