// The variant for a frame that has no lamps.
// import common/receiver

fn lampLight(receiver: Receiver) -> vec3f {
    return vec3f(0);
}

fn lampGlow(direction: vec3f, distanceM: f32) -> vec3f {
    return vec3f(0);
}
