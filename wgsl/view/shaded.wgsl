// The lighting pass of the shaded view.
// import view/shading

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen.pixel.xy, screen.ray);
    return display(screen, shade(screen, receiver, sunVisibility(receiver)));
}
