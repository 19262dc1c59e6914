// Spot and point lights, each with its own maps of linear depth.
// import common/projection shadow/visibility

// One lux, where the sun gives 1. The true figure is 400 times less, but the exposure adapts far less than an eye.
const LUX = 0.004;
const BULB_RADIUS_M = 0.2;
// The normal offset and the constant bias, in texels, for a receiver that is not in the map and for one that is.
const LAMP_BIAS = vec2f(0.6, 0.1);
const OWN_LAMP_BIAS = vec2f(2, 1);

struct Lamp { // Go internal/render: lampUniforms
    eyeM: vec3f,
    rangeM: f32,
    candelas: vec3f,
    firstFace: u32,
    // A point light's east, north and up. The last is a spot light's direction.
    axes: mat3x3f,
    // A spot light is dark outside the first cosine, and full inside the second. A point light has -2 and -1.
    coneCos: vec2f,
    texelSlope: f32,
}

@group(2) @binding(5) var<storage> lamps: array<Lamp>;
@group(2) @binding(6) var<storage> lampFaces: array<Projection>;
@group(2) @binding(7) var lampMaps: texture_depth_2d_array;

// Faces come as east, west, north, south, up and down.
fn cubeFace(local: vec3f) -> u32 {
    let size = abs(local);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2 * axis + u32(local[axis] < 0);
}

fn lampVisibility(index: u32, receiver: Receiver, distanceM: f32) -> f32 {
    let biasM = select(LAMP_BIAS, OWN_LAMP_BIAS, isModel(receiver)) * lamps[index].texelSlope * distanceM;
    let eyeM = receiver.eyeM + receiver.surface.normal * (biasM.x + 0.1 * receiver.pixelM);
    let fromLampM = eyeM - lamps[index].eyeM;
    let isPoint = lamps[index].coneCos.x < -1;
    let face = lamps[index].firstFace + select(0, cubeFace(fromLampM * lamps[index].axes), isPoint);
    let clip = lampFaces[face].clipFromEye * vec4f(eyeM, 1);
    let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    let depth = 1 - (length(fromLampM) - biasM.y) / lamps[index].rangeM + 2.0 / 65535;
    let aside = vec2f(0.5, -0.5) / f32(textureDimensions(lampMaps).x);
    return 0.25 * (textureSampleCompareLevel(lampMaps, shadowSampler, uv + aside.xx, face, depth)
        + textureSampleCompareLevel(lampMaps, shadowSampler, uv + aside.xy, face, depth)
        + textureSampleCompareLevel(lampMaps, shadowSampler, uv + aside.yx, face, depth)
        + textureSampleCompareLevel(lampMaps, shadowSampler, uv + aside.yy, face, depth));
}

fn inCone(index: u32, direction: vec3f) -> f32 {
    return smoothstep(lamps[index].coneCos.x, lamps[index].coneCos.y, dot(direction, lamps[index].axes[2]));
}

fn lampLight(receiver: Receiver) -> vec3f {
    var light = vec3f(0);
    for (var i = 0u; i < arrayLength(&lamps); i++) {
        let fromLampM = receiver.eyeM - lamps[i].eyeM;
        let distanceM = max(length(fromLampM), BULB_RADIUS_M);
        let direction = fromLampM / distanceM;
        // The inverse square, eased to nothing at the range.
        let rangeShare2 = pow(min(distanceM / lamps[i].rangeM, 1), 2);
        let attenuation = (1 - rangeShare2 * rangeShare2) / (distanceM * distanceM);
        var share = attenuation * saturate(-dot(direction, receiver.surface.normal)) * inCone(i, direction);
        if share > 0 && receivesShadows(receiver) {
            share *= 1 - DARKNESS + DARKNESS * lampVisibility(i, receiver, distanceM);
        }
        light += lamps[i].candelas * share;
    }
    return light * LUX;
}

// The lamps themselves, where nothing stands in front of them.
fn lampGlow(direction: vec3f, distanceM: f32) -> vec3f {
    var glow = vec3f(0);
    for (var i = 0u; i < arrayLength(&lamps); i++) {
        let lampM = length(lamps[i].eyeM);
        let radii = distance(direction * lampM, lamps[i].eyeM) / max(BULB_RADIUS_M, frame.detailSlope * lampM);
        let colour = lamps[i].candelas / (luminance(lamps[i].candelas) + 100);
        let facing = 0.2 + 0.8 * inCone(i, -direction);
        glow += colour * (facing * f32(lampM < distanceM + BULB_RADIUS_M) * 4 / pow(1 + radii * radii, 2));
    }
    return glow;
}
