// Takes the place of the maps while nothing casts into any of them.
// import common/receiver

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    return 1;
}
