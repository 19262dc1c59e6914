// No horizon maps: the terrain casts as the technique's other casters do, or not at all.
// import common/receiver

fn aboveHorizon(receiver: Receiver) -> f32 {
    return 1;
}
