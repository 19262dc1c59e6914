// The visibility of one sample of the sun, for a map of hours. It is between 0 and 1 only at the soft edge of a depth
// map's shadow, since a horizon is exact enough as it is.
// import shadow/visibility

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    let open = facesSun(receiver);
    let receives = receivesShadows(receiver);
    let reached = open & receives & (aboveHorizon(receiver) > 0.5);
    return vec4f(select(f32(open & !receives), unblocked(receiver, reached), reached));
}
