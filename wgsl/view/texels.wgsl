// Paints each surface by its shadow texels per screen pixel, along the texel's longer side
// on screen: white for one, red for an eighth and blue for eight. Texels grow towards
// the eye (perspective aliasing) and on surfaces that the sun grazes (projective aliasing).
// import shadow/maps shadow/visibility

const COARSE = vec3f(0.85, 0.1, 0.1);
const FINE = vec3f(0.1, 0.35, 0.9);

fn onScreenPx(stepM: vec3f, receiver: Receiver, ray: vec3f) -> f32 {
    let pixelSlope = 2 * length(frame.right) / f32(textureDimensions(gbuffer).x);
    return length(stepM - ray * dot(stepM, frame.forward)) / (pixelSlope * receiver.depthM);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let receiver = receiverAt(screen);
    let axesM = texelAxesM(transformOf(receiver.cascade), toLight(receiver.eyeM).xy);
    let normal = toLight(receiver.surface.normal);
    let onSurface = vec2f(normal.xy * axesM) / -max(normal.z, 1e-3);
    let eyeFromLight = mat3x3f(frame.lightX, frame.lightY, frame.toSun);
    let widthPx = onScreenPx(eyeFromLight * vec3f(axesM[0], onSurface.x), receiver, screen.ray);
    let heightPx = onScreenPx(eyeFromLight * vec3f(axesM[1], onSurface.y), receiver, screen.ray);
    let octaves = clamp(log2(max(widthPx, heightPx)) / 3, -1, 1);
    let painted = mix(vec3f(0.95), select(FINE, COARSE, octaves > 0), abs(octaves))
        * (0.85 + 0.15 * sunVisibility(receiver));
    // What reads no map is grey.
    let unread = select(0.25 + 0.1 * dot(receiver.surface.normal, receiver.up), 0.05, receiver.sky);
    return vec4f(select(vec3f(unread), painted, readsShadows(receiver)), 1);
}
