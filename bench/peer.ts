// CesiumJS on the demo's data, with its default settings and its shadows switched on.

import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { radians } from "../e2e/support/geometry.ts";

const DATA = "internal/demo/data";
const SAMPLES = 65;

/** Returns the bilinear height at a position on the unit map, and 0 outside the site. */
function groundOf(site) {
  const tiles = new Map();
  for (const file of readdirSync(`${DATA}/${site}`, { recursive: true }).filter((name) => name.endsWith(".png"))) {
    tiles.set(file, PNG.sync.read(readFileSync(`${DATA}/${site}/${file}`)).data);
  }
  const pixelM = (x, y) => {
    const steps = tiles.get(`${x >> 8}/${y >> 8}.png`)?.readUIntBE(4 * ((y & 255) * 256 + (x & 255)), 3);
    return steps === undefined ? 0 : steps / 256 - 32768;
  };
  const sidePx = 256 * 2 ** Number(site.split("/")[1]);
  return (mapX, mapY) => {
    const [x, y] = [mapX * sidePx - 0.5, mapY * sidePx - 0.5];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const row = (down) => pixelM(left, top + down) * (left + 1 - x) + pixelM(left + 1, top + down) * (x - left);
    return row(0) * (top + 1 - y) + row(1) * (y - top);
  };
}

function prismsOn(ground) {
  const groundAt = ([lon, lat]) => ground(lon / 360 + 0.5, 0.5 - Math.asinh(Math.tan(radians(lat))) / (2 * Math.PI));
  const { features } = JSON.parse(gunzipSync(readFileSync(`${DATA}/haight.geojson.gz`)));
  return features.flatMap(({ properties, geometry: { coordinates } }) => {
    const baseM = Math.min(...coordinates.flatMap(([outer]) => outer.map(groundAt)));
    return coordinates.map((rings) => ({
      rings,
      bottomM: baseM + properties.min_height,
      topM: baseM + properties.height,
    }));
  });
}

/** Runs in the page, and leaves window.peer with the calls of window.gnomon that the benchmark uses. */
async function startPeer({ deepestLevel, samples, prisms, state }) {
  const { Cartesian3, PolygonHierarchy, ShadowMode } = Cesium;
  const terrainProvider = new Cesium.CustomHeightmapTerrainProvider({
    tilingScheme: new Cesium.WebMercatorTilingScheme(),
    width: samples,
    height: samples,
    callback: async (x, y, level) => new Float32Array(await (await fetch(`heights/${level}/${x}/${y}`)).arrayBuffer()),
  });
  terrainProvider.getTileDataAvailable = (_x, _y, level) => level <= deepestLevel;
  const imagery = Cesium.TileMapServiceImageryProvider.fromUrl("Assets/Textures/NaturalEarthII");
  const baseLayer = Cesium.ImageryLayer.fromProviderAsync(imagery);
  const widget = new Cesium.CesiumWidget(document.body, {
    terrainProvider,
    baseLayer,
    useDefaultRenderLoop: false,
    terrainShadows: ShadowMode.ENABLED,
  });
  const { scene } = widget;
  scene.globe.depthTestAgainstTerrain = true;

  const hierarchyOf = ([outer, ...holes]) =>
    new PolygonHierarchy(
      Cartesian3.fromDegreesArray(outer.flat()),
      holes.map((hole) => hierarchyOf([hole])),
    );
  const appearance = new Cesium.MaterialAppearance({
    material: Cesium.Material.fromType("Color", { color: Cesium.Color.WHITE }),
    translucent: false,
    closed: true,
    materialSupport: Cesium.MaterialAppearance.MaterialSupport.BASIC,
  });
  const geometryInstances = prisms.map(({ rings, bottomM, topM }) => {
    const shape = {
      polygonHierarchy: hierarchyOf(rings),
      height: bottomM,
      extrudedHeight: topM,
      vertexFormat: appearance.vertexFormat,
    };
    return new Cesium.GeometryInstance({ geometry: new Cesium.PolygonGeometry(shape) });
  });
  const city =
    prisms.length > 0 &&
    scene.primitives.add(new Cesium.Primitive({ geometryInstances, appearance, shadows: ShadowMode.ENABLED }));

  const gl = widget.canvas.getContext("webgl2");
  window.peer = {
    set({ camera, sun }) {
      const eye = Cartesian3.fromDegrees(camera.lon, camera.lat, camera.height);
      const [heading, pitch, azimuth, elevation] = [camera.heading, camera.pitch, sun.azimuth, sun.elevation].map(
        Cesium.Math.toRadians,
      );
      scene.camera.setView({ destination: eye, orientation: { heading, pitch } });
      const down = Cartesian3.fromSpherical(new Cesium.Spherical(-Math.PI / 2 - azimuth, Math.PI / 2 + elevation));
      const direction = Cesium.Matrix4.multiplyByPointAsVector(
        Cesium.Transforms.eastNorthUpToFixedFrame(eye),
        down,
        down,
      );
      scene.light = new Cesium.DirectionalLight({ direction });
    },
    draw: () => widget.render(),
    // Reading a pixel waits for the GPU.
    idle: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)),
  };
  peer.set(state);
  widget.resize();
  // Shadows have no bearing on what Cesium loads, and would slow every frame of the loading.
  for (
    let quietFrames = 0;
    quietFrames < 3;
    quietFrames = scene.globe.tilesLoaded && city.ready !== false ? quietFrames + 1 : 0
  ) {
    peer.draw();
    peer.idle();
    await new Promise((resume) => setTimeout(resume, 100));
  }
  scene.shadowMap.enabled = true;
}

/** Opens the peer on a scene. Every request is answered here, and none leaves the process. */
export async function openPeer(page, { site, state }) {
  const ground = groundOf(site);
  await page.route("**/*", (route) => {
    const path = new URL(route.request().url()).pathname;
    const [, kind, level, x, y] = path.split("/");
    if (kind === "heights") {
      const at = (tile, sample) => (Number(tile) + sample / (SAMPLES - 1)) / 2 ** level;
      const heights = new Float32Array(SAMPLES ** 2).map((_, i) =>
        ground(at(x, i % SAMPLES), at(y, Math.floor(i / SAMPLES))),
      );
      return route.fulfill({ body: Buffer.from(heights.buffer) });
    }
    if (kind !== "") return route.fulfill({ path: `bench/node_modules/cesium/Build/Cesium${path}` });
    const body = `<link rel="stylesheet" href="Widgets/widgets.css"><script src="Cesium.js"></script><body style="margin:0;height:100vh">`;
    return route.fulfill({ contentType: "text/html", body });
  });
  await page.goto("http://127.0.0.1/");
  // Two levels below the data's zoom, 64 cells a tile are the data's own.
  const deepestLevel = Number(site.split("/")[1]) + 2;
  await page.evaluate(startPeer, {
    deepestLevel,
    samples: SAMPLES,
    prisms: site.startsWith("haight") ? prismsOn(ground) : [],
    state,
  });
}
