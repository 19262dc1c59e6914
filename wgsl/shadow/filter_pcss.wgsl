// Percentage-closer soft shadows (Fernando 2005): find the blockers' mean distance,
// and filter over the sun's disc as it lies at that distance.
// import shadow/maps

const SEARCH_TAPS = 40;
const FILTER_TAPS = 32;
// A blocker this many times farther from the ray than the disc's edge is ignored.
// The slack lets sparse taps find an edge that only clips the disc.
const SEARCH_SLACK = 2.0;

fn filterShadow(at: MapPoint) -> f32 {
    let depthPerM = max(frame.cascades[at.layer].scale.z, 1e-12);
    let texelsFromM = inverse(at.axesM);
    let lastTexel = frame.cascades[at.layer].texels - 1;
    let texelM = max(length(at.axesM[0]), length(at.axesM[1]));

    // Blockers may be a metre away or many kilometres, so the search spirals out by a steady factor.
    let widestM = SUN_RADIUS * (1 - at.depth) / depthPerM;
    let growth = pow(max(2 * widestM / texelM, 1), 1.0 / (SEARCH_TAPS - 1));
    var aside = vec2f(texelM / 2, 0);
    var sumM = 0.0;
    var blockers = 0.0;
    for (var i = 0; i < SEARCH_TAPS; i++) {
        let tap = texelsFromM * aside;
        let depth = textureLoad(shadowMaps, vec2i(clamp(at.texel + tap, vec2f(0), lastTexel)), at.layer, 0);
        let distanceM = (depth - at.depth - max(dot(at.tilt, tap), 0)) / depthPerM;
        let blocks = f32(distanceM * SUN_RADIUS * SEARCH_SLACK > max(length(aside) - texelM, 0));
        sumM += blocks * distanceM;
        blockers += blocks;
        aside = GOLDEN_TURN * aside * growth;
    }

    let distanceM = sumM / max(blockers, 1);
    let taps = select(1, FILTER_TAPS, blockers > 0);
    var direction = vec2f(1, 0);
    var lit = 0.0;
    for (var i = 0; i < taps; i++) {
        let share = sqrt((f32(i) + 0.5) / FILTER_TAPS);
        var tap = at;
        tap.texel = clamp(at.texel + texelsFromM * direction * (share * SUN_RADIUS * distanceM), vec2f(1), lastTexel);
        // A cone bias: what is off the ray and close by cannot cover the disc, and may be the receiver itself.
        tap.depth += share * distanceM / 8 * depthPerM;
        lit += bilinearLit(tap);
        direction = GOLDEN_TURN * direction;
    }
    return lit / f32(taps);
}
