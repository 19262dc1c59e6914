// The techniques that need nothing but their shadow maps.
// import shadow/maps

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    return mapVisibility(receiver, wanted);
}
