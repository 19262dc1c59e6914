// Stands in for lamps.wgsl in a frame that has none.

fn lampLight(receiver: Receiver) -> vec3f {
    return vec3f(0);
}

fn lampGlow(direction: vec3f, distanceM: f32) -> vec3f {
    return vec3f(0);
}
