// The visibility term: how much of the sun reaches a pixel. The technique supplies unblocked, whose answer is used
// only where its second argument is true.
// import common/receiver shadow/foliage_$foliage shadow/horizon_$horizon shadow/technique_$technique

const DARKNESS: f32 = 1.0;

fn sunVisibility(receiver: Receiver) -> f32 {
    let open = facesSun(receiver);
    let wanted = open & receivesShadows(receiver);
    let pastGround = aboveHorizon(receiver);
    let reached = wanted & (pastGround > 0);
    let light = throughFoliage(receiver, pastGround * unblocked(receiver, reached), reached);
    return select(f32(open), 1 - DARKNESS + DARKNESS * light, wanted);
}
