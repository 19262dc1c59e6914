// Shadow rays: one to the sun's centre, or up to 32 spread evenly over its disc.
// import common/receiver shadow/trace_bvh shadow/trace_ground

const RAYS: u32 = 1;
const GROUND_CASTS: bool = true;

// How far off its surface a ray starts: more than the error of a position read from the depth buffer.
const CLEARANCE_PX = 0.03;

fn rayDirection(ray: u32) -> vec3f {
    const GOLDEN_ANGLE = 2.3999632;
    let aside = f32(RAYS > 1) * SUN_RADIUS * sqrt((f32(ray) + 0.5) / f32(RAYS));
    let angle = GOLDEN_ANGLE * f32(ray);
    return frame.toSun + aside * (cos(angle) * frame.lightX + sin(angle) * frame.lightY);
}

// The rays all run nearly along z, so one rectangle in light space rules most casters out.
fn passesOver(lightM: vec3f, boundsM: vec4f, highZ: f32) -> bool {
    let spreadM = f32(RAYS > 1) * SUN_RADIUS * (highZ - lightM.z);
    return (highZ > lightM.z) & all(lightM.xy + spreadM >= boundsM.xy) & all(lightM.xy - spreadM <= boundsM.zw);
}

fn unblocked(receiver: Receiver, wanted: bool) -> f32 {
    let eyeM = receiver.eyeM + receiver.surface.normal * (clearancePx(receiver, CLEARANCE_PX) * receiver.pixelM);
    let lightM = toLight(eyeM);
    // A bit for each ray that still reaches the sun.
    var open = select(0, 0xffffffffu >> (32 - RAYS), wanted);

    let end = patches.firsts[receiver.cascade + 1];
    for (var i = patches.firsts[receiver.cascade]; GROUND_CASTS && i < end && open != 0; i++) {
        let near = passesOver(lightM, patches.list[i].boundsM, patches.list[i].highZ);
        for (var rest = select(0, open, near); rest != 0; rest &= rest - 1) {
            let ray = firstTrailingBit(rest);
            open ^= u32(hitsGround(i, eyeM, rayDirection(ray))) << ray;
        }
    }
    for (var i = 0u; i < arrayLength(&instances) && open != 0; i++) {
        let near = passesOver(lightM, instances[i].boundsM, instances[i].highZ);
        for (var rest = select(0, open, near); rest != 0; rest &= rest - 1) {
            let ray = firstTrailingBit(rest);
            open ^= u32(hitsMesh(i, eyeM, rayDirection(ray))) << ray;
        }
    }
    return f32(countOneBits(open)) / f32(RAYS);
}
