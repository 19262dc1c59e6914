// The one visibility term: how much of the sun reaches a pixel. A technique_*.wgsl
// supplies unblocked, whose answer counts only where it is wanted.

const DARKNESS: f32 = 1.0;

fn sunVisibility(receiver: Receiver) -> f32 {
    let open = facesSun(receiver);
    let wanted = open & receivesShadows(receiver);
    return select(f32(open), 1 - DARKNESS + DARKNESS * unblocked(receiver, wanted), wanted);
}
