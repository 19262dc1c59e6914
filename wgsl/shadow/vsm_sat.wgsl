// Moments over a box of about two pixels, from a summed-area table (Lauritzen 2007).
// import shadow/filter_vsm

fn meanMoments(layer: u32, place: vec2f, pixelWidth: f32) -> vec2f {
    let side = i32(clamp(round(2 * pixelWidth), 2, WIDEST_BOX));
    // The table's entry just outside the box, to the north-west.
    let at = place - f32(side) / 2 - 1;
    let last = max(momentsUsed(layer, 0) - side - 1, vec2i(0));
    var sum = vec2f(0);
    // Sums the four nearest boxes of whole texels in integers, and only then blends them.
    for (var i = 0; i < 4; i++) {
        let first = clamp(vec2i(floor(at)) + quadCorner(i), vec2i(0), last);
        let box = moments[momentIndex(layer, 0, first + side)] + moments[momentIndex(layer, 0, first)]
            - moments[momentIndex(layer, 0, first + vec2i(side, 0))]
            - moments[momentIndex(layer, 0, first + vec2i(0, side))];
        sum += bilinearWeight(at, i) * vec2f(box);
    }
    return sum / f32(side * side);
}
