// Takes the place of a technique that has no casters in this frame.
// import common/receiver

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    return 1;
}
