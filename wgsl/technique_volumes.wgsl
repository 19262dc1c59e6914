// Shadow volumes: a pixel is in shade where the stencil counted any round it.
// The ground, and triangles with holes, cast into maps.

@group(2) @binding(0) var volumesRound: texture_2d<u32>;

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    let outside = textureLoad(volumesRound, receiver.pixel, 0).r == 0;
    return mapVisibility(receiver, wanted & outside);
}
