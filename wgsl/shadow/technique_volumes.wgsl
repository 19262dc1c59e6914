// Shadow volumes: a pixel is in shadow if the stencil buffer counted any volume that contains it. The ground and
// alpha-tested triangles cast into shadow maps instead.
// import shadow/maps

@group(2) @binding(0) var volumeCounts: texture_2d<u32>;

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    let outside = textureLoad(volumeCounts, receiver.pixel, 0).r == 0;
    return mapVisibility(receiver, wanted & outside);
}
