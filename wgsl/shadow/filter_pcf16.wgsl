// Percentage-closer filtering of four gathers, weighted by a cubic B-spline so that edges show no steps.
// import shadow/maps

fn filterShadow(at: MapPoint) -> f32 {
    let corner = floor(at.texel + 0.5);
    let t = at.texel + 0.5 - corner;
    let first = (1 - t) * (1 - t) * (1 - t) * (1.0 / 6);
    let second = 2.0 / 3 + t * t * (0.5 * t - 1);
    let fourth = t * t * t * (1.0 / 6);
    let third = 1 - first - second - fourth;
    let west = vec2f(first.x, second.x);
    let east = vec2f(third.x, fourth.x);
    let north = vec2f(first.y, second.y);
    let south = vec2f(third.y, fourth.y);
    return weigh(gatherLit(at, corner - 1), west, north) + weigh(gatherLit(at, corner + vec2f(1, -1)), east, north)
        + weigh(gatherLit(at, corner + vec2f(-1, 1)), west, south) + weigh(gatherLit(at, corner + 1), east, south);
}
