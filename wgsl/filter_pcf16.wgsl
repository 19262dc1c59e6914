// Percentage-closer filtering of sixteen texels, weighted by a cubic B-spline so
// that edges show no steps. Four bilinear comparisons do it (Sigg and Hadwiger 2005).

fn filterShadow(texel: vec2f, layer: u32, depth: f32) -> f32 {
    let centre = floor(texel - 0.5) + 0.5;
    let t = texel - centre;
    let second = 2.0 / 3 + t * t * (t / 2 - 1);
    let fourth = t * t * t / 6;
    let lowPair = second + (1 - t) * (1 - t) * (1 - t) / 6;
    let highPair = 1 - lowPair;
    let uv = vec4f(centre - 1 + second / lowPair, centre + 1 + fourth / highPair) / frame.mapSize;
    let taps = vec4f(
        textureSampleCompareLevel(shadowMaps, shadowSampler, uv.xy, layer, depth),
        textureSampleCompareLevel(shadowMaps, shadowSampler, uv.xw, layer, depth),
        textureSampleCompareLevel(shadowMaps, shadowSampler, uv.zy, layer, depth),
        textureSampleCompareLevel(shadowMaps, shadowSampler, uv.zw, layer, depth),
    );
    let rows = mix(taps.xy, taps.zw, highPair.x);
    return mix(rows.x, rows.y, highPair.y);
}
