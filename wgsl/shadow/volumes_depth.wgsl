// Fills the depth buffer that volumes are tested against. It has 24 bits, so its near
// plane is pushed out to the receivers; and it holds the true ground, not the mesh.
// import common/receiver

// Keeps a lit face out of the volume that starts on it.
const CLEARANCE_PX = 0.05;

@fragment
fn fragment(screen: Screen) -> @builtin(frag_depth) f32 {
    let receiver = receiverAt(screen);
    let normal = receiver.surface.normal;
    let outwardPx = receiver.surface.liftPx * dot(normal, receiver.up) + clearancePx(receiver, CLEARANCE_PX);
    let depthM = receiver.depthM - outwardPx * receiver.pixelM / max(-dot(normal, screen.ray), 0.1);
    return saturate(frame.nearestM / depthM);
}
