import { test } from "../../e2e/support/test.ts";

const STREET = {
  camera: { lon: -122.4466, lat: 37.77002, height: 87, heading: 262, pitch: -9 },
  sun: { azimuth: 205, elevation: 40 },
};
/** One corner of a shadow, so close that a small map's texels show. */
const CORNER = { ...STREET, camera: { ...STREET.camera, height: 100, pitch: -40 } };
const COARSE = { cascades: 1, mapSize: 256 };

const PICTURES = [
  ...["csm", "single", "psm", "lispsm", "logpsm", "sdsm"].map((technique) => [
    technique,
    STREET,
    { technique, mapSize: 512 },
  ]),
  ...["volumes", "raytraced"].map((technique) => [technique, STREET, { technique }]),
  ...["hard", "linear", "pcf4", "pcf16", "vsm"].map((filter) => [filter, CORNER, { filter, ...COARSE }]),
  ["pcss", { camera: { ...STREET.camera, pitch: -15 }, sun: { azimuth: 84, elevation: 9 } }, { filter: "pcss" }],
  ["acne", CORNER, { faces: "front", filter: "hard", constantBias: 0, slopeBias: 0, normalBias: 0, ...COARSE }],
  ["errors", { ...STREET, view: "errors" }, { technique: "lispsm", mapSize: 512 }],
  ["texels", { ...STREET, view: "texels" }, { mapSize: 512 }],
];

test("the pictures", async ({ globe, demo, page }) => {
  await page.setViewportSize({ width: 400, height: 225 });
  await globe.open(demo);
  for (const [name, state, shadows] of PICTURES) {
    await globe.withShadows(shadows, { view: "shaded", ...state });
    await page.screenshot({ path: `docs/shadows/${name}.jpg`, quality: 85 });
  }
});
