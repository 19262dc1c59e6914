// The G-buffer pass for the ground. The mesh only says which part of the height
// grid a pixel shows; its height and slope come from the grid itself.
// import common/frame common/gbuffer common/grid surface/cover surface/built

const HAS_OVERLAY: bool = false;
const HAS_BUILDINGS: bool = false;

// With HAS_BUILDINGS, the second channel has each cell's terrain.Cover.
@group(1) @binding(0) var heights: texture_2d<f32>;
@group(2) @binding(0) var imagery: texture_2d<f32>;
// The base map and the user's imagery, with premultiplied alpha.
@group(3) @binding(0) var overlay: texture_2d<f32>;

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) gridAndImagery: vec4f,
    @location(1) upAndMeshHeightM: vec4f,
    // The sides, on the equator, of a cell and of an imagery pixel.
    @location(2) @interpolate(flat) equatorSizesM: vec2f,
    @location(3) @interpolate(flat) kind: u32,
    // 0 where there is no overlay. A texture's border keeps real coordinates above 0.
    @location(4) overlayUv: vec2f,
}

@vertex
fn vertex(
    @location(0) offsetM: vec3f,
    @location(1) uvSteps: vec2u,
    @location(2) heightM: f32,
    @location(3) originM: vec3f,
    // The patch's corner and side in each texture, and the size of a texel.
    @location(4) inGrid: vec4f,
    @location(5) inImagery: vec4f,
    @location(6) rugged: u32,
    @location(7) inOverlay: vec3f,
) -> Ground {
    let eyeM = originM + offsetM;
    let uv = vec2f(uvSteps) / VERTEX_STEPS;
    let up = normalize((frame.eyeOnSphere + eyeM * SPHERE_FROM_WORLD) * SPHERE_FROM_WORLD);
    return Ground(
        frame.clipFromEye * vec4f(eyeM, 1),
        vec4f(inGrid.xy + uv * inGrid.z, inImagery.xy + uv * inImagery.z),
        vec4f(up, heightM),
        vec2f(inGrid.w, inImagery.w),
        select(PLAIN, RUGGED, rugged != 0),
        inOverlay.xy + uv * inOverlay.z,
    );
}

@fragment
fn fragment(ground: Ground) -> @location(0) vec4u {
    let nearest = floor(ground.gridAndImagery.xy + 0.5);
    let aside = ground.gridAndImagery.xy - nearest;
    let uv = nearest * (1 / GRID_SIDE);
    let nextUv = uv + 1 / GRID_SIDE;
    let northWest = textureGather(0, heights, nearestSampler, uv);
    let northEast = textureGather(0, heights, nearestSampler, vec2f(nextUv.x, uv.y));
    let southWest = textureGather(0, heights, nearestSampler, vec2f(uv.x, nextUv.y));
    let southEast = textureGather(0, heights, nearestSampler, nextUv);

    let west = aside.x < 0;
    let cell = select(select(southEast, southWest, west), select(northEast, northWest, west), aside.y < 0);
    let at = fract(ground.gridAndImagery.xy);
    let heightM = cellHeight(cell, at);
    let exactRise = cellRise(cell, at);
    // Shading blends the four cells' slopes, or each would show as a facet.
    let blend = aside + 0.5;
    let blended = mix(mix(northWest, northEast, blend.x), mix(southWest, southEast, blend.x), blend.y);
    let smoothRise = cellRise(blended, vec2f(0.5));

    let up = normalize(ground.upAndMeshHeightM.xyz);
    let cosLat = max(length(up.xy), 1e-6);
    let east = vec3f(-up.y, up.x, 0) / cosLat;
    let south = cross(east, up);
    let sizesM = ground.equatorSizesM * cosLat;
    var normal = normalize(up * sizesM.x - east * smoothRise.x - south * smoothRise.y);
    let facet = up * sizesM.x - east * exactRise.x - south * exactRise.y;

    let pixelM = frame.detailSlope * NEAR_PLANE_M / ground.clip.z;
    let liftPx = (heightM - ground.upAndMeshHeightM.w) / pixelM;
    let textured = textureSampleLevel(imagery, linearSampler, ground.gridAndImagery.zw, 0).rgb;
    let texelPx = ground.equatorSizesM.y * max(cosLat, 0.3) / pixelM;
    var cover = groundCover(textured, texelPx, heightM, normal, up);
    var isWall = false;
    if HAS_BUILDINGS {
        let part = textureLoad(heights, vec2i(ground.gridAndImagery.xy), 0).g;
        isWall = part >= FIRST_WALL && length(exactRise) > WALL_SLOPE * sizesM.x;
        let nearParts = textureGather(1, heights, nearestSampler, uv);
        if any(nearParts >= vec4f(ROOF)) {
            let rise = riseBesideWalls(smoothRise, exactRise, sizesM.x);
            normal = normalize(up * sizesM.x - east * rise.x - south * rise.y);
            cover = groundCover(textured, texelPx, heightM, normal, up);
        }
        if part >= ROOF {
            cover = vec4f(select(ROOF_COLOUR, WALL_COLOUR, isWall), 0);
        }
        if isWall {
            normal = mat2x3f(east, south) * wallFacing(part);
        }
    }
    if HAS_OVERLAY {
        // A picture from above has nothing to show on a wall.
        let isLaid = ground.overlayUv.x > 0 && !isWall;
        let laid = textureSampleLevel(overlay, linearSampler, ground.overlayUv, 0) * f32(isLaid);
        cover = cover * (1 - laid.a) + vec4f(laid.rgb, 0);
    }
    let kind = select(ground.kind, WATER, cover.a > 0.5);
    return packSurface(Surface(cover.rgb, liftPx, normal, facet, kind, GROUND, ground.clip.z));
}
