import { beside, lookingAt, pixelOf, radians } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { BOX, PLAIN, RIDGE_FOOT, TOWER } from "./support/yard.ts";

const dimmedShare = (mask) =>
  mask.count((x, y) => mask.kind(x, y) !== "sky" && mask.rgb(x, y)[0] < 250) / (mask.width * mask.height);
const at = (mask, camera, place) => {
  const { x, y } = pixelOf(camera, place, mask);
  return mask.rgb(x, y)[0];
};

test("from above the city, fitting shrinks a 10,000 m depth range to under 500 m", async ({ globe, demo }) => {
  await globe.open(demo, "ui=0&view=mask&camera=-122.447,37.769,600,0,-90&sun=150,28");
  const rangeM = async (shadows) => {
    await globe.withShadows({ maxDistance: 10_000, ...shadows });
    const { cascades } = await globe.stats();
    return cascades.at(-1).far - cascades[0].near;
  };
  const [unfitted, fitted, sampled] = [
    await rangeM({ fit: false }),
    await rangeM({}),
    await rangeM({ technique: "sdsm" }),
  ];
  console.log(`${unfitted} m, fitted ${fitted.toFixed(0)} m, from samples ${sampled.toFixed(0)} m`);
  expect(unfitted).toBe(10_000);
  expect(fitted).toBeLessThan(500);
  expect(sampled).toBeGreaterThan(30);
  expect(sampled).toBeLessThan(fitted);
});

test("pcss and soft rays give a penumbra of 9.3 m a kilometre", async ({ globe, yard }) => {
  await globe.open(yard);
  // Between a tenth and nine tenths of a disc lies 0.687 of its width.
  const expectPenumbra = async (state, blockerM, stretch) => {
    const wantPx = (0.687 * 0.0093 * blockerM * stretch) / ((state.camera.height * 2 * Math.tan(radians(30))) / 320);
    for (const shadows of [{ filter: "pcss" }, { technique: "raytraced", soft: true }]) {
      const mask = await globe.withShadows(shadows, state);
      const ratio =
        mask.count((x, y) => Math.abs(y - 89.5) < 2 && Math.abs(mask.rgb(x, y)[0] / 255 - 0.5) < 0.4) / 4 / wantPx;
      console.log(`${ratio.toFixed(2)} of the penumbra at ${blockerM.toFixed(0)} m`, JSON.stringify(shadows));
      expect.soft(Math.abs(ratio - 1)).toBeLessThan(0.25);
    }
  };
  // The side of the tower's shadow, which comes from its north-east corner.
  for (const eastM of [250, 1200]) {
    const camera = { ...beside(TOWER, eastM, 30 - (eastM - 30) * Math.tan(radians(10)), 30), heading: 100, pitch: -90 };
    await expectPenumbra(
      { camera, sun: { azimuth: 280, elevation: 10 } },
      (eastM - 30) / Math.cos(radians(10)) ** 2,
      1,
    );
  }
  // The end of the ridge's shadow, 2,000 m beneath its edge and stretched over the ground.
  const southM = 2000 / Math.tan(radians(30));
  const camera = { ...beside(RIDGE_FOOT, 0, 9900 - southM, 400), heading: 90, pitch: -90 };
  await expectPenumbra({ camera, sun: { azimuth: 0, elevation: 30 } }, 4000, 2);
});

test("each bias switched off brings acne back, and too much lets light in", async ({ globe, yard }) => {
  await globe.open(yard);
  await globe.settle({ camera: lookingAt(PLAIN, 300, 40, -50), sun: { azimuth: 100, elevation: 35 } });
  const acne = async (shadows) => dimmedShare(await globe.withShadows({ faces: "front", ...shadows }));
  const none = { constantBias: 0, slopeBias: 0, normalBias: 0 };
  expect(await acne({})).toBe(0);
  expect(await acne(none)).toBeGreaterThan(0.9);
  for (const [bias, enough] of Object.entries({ constantBias: 12, slopeBias: 2, normalBias: 2 })) {
    expect(await acne({ ...none, [bias]: enough }), bias).toBe(0);
  }
  expect(await acne({ ...none, constantBias: 0.1 })).toBeGreaterThan(0.5);
  expect(await acne({ ...none, constantBias: 0.1, planeBias: 1 })).toBe(0);
  expect(await acne({ ...none, faces: "back" })).toBe(0);

  const camera = lookingAt(beside(BOX, 0, 5, 3), 50, 180, -35);
  const [foot, wall] = [beside(BOX, 0, 5.5), beside(BOX, 0, 5, 10)];
  const tight = await globe.withShadows({}, { camera, sun: { azimuth: 180, elevation: 45 } });
  expect([at(tight, camera, foot), at(tight, camera, wall)]).toEqual([0, 0]);
  expect(at(await globe.withShadows({ constantBias: 1000, mapSize: 256 }), camera, foot)).toBeGreaterThan(127);
  expect(
    at(await globe.withShadows({ normalShading: false, normalBias: 0, slopeBias: 20 }), camera, wall),
  ).toBeGreaterThan(127);
});

test("volumes are right with the eye inside one", async ({ globe, yard }) => {
  await globe.open(yard);
  const camera = { ...beside(BOX, 0, 9, 4), heading: 0, pitch: -25 };
  const mask = await globe.withShadows({ technique: "volumes" }, { camera, sun: { azimuth: 180, elevation: 45 } });
  const places = [
    [0, 15],
    [0, 24],
    [0, 26],
    [4.5, 22],
    [5.5, 22],
  ].map(([eastM, northM]) => beside(BOX, eastM, northM));
  expect(places.map((place) => at(mask, camera, place))).toEqual([0, 0, 255, 0, 255]);
});

test("darkness, distance and the layers' roles hold under every kind of technique", async ({ globe, yard }) => {
  await globe.open(yard);
  const camera = lookingAt(beside(BOX, 0, 15), 60, 270, -40);
  await globe.settle({ camera, sun: { azimuth: 180, elevation: 45 } });
  for (const technique of ["csm", "volumes", "raytraced"]) {
    for (const [shadows, want] of [
      [{ darkness: 0.6, maxDistance: 70, terrain: "receive", buildings: "cast" }, 102],
      [{ maxDistance: 50 }, 255],
      [{ buildings: "receive" }, 255],
      [{ terrain: "cast" }, 255],
    ]) {
      const mask = await globe.withShadows({ technique, ...shadows });
      expect(at(mask, camera, beside(BOX, 0, 15)), JSON.stringify([technique, shadows])).toBe(want);
    }
  }
  const inRidgesShadow = { camera: lookingAt(RIDGE_FOOT, 500, 0, -60), sun: { azimuth: 0, elevation: 8 } };
  expect(dimmedShare(await globe.withShadows({}, inRidgesShadow))).toBe(1);
  expect(dimmedShare(await globe.withShadows({ terrain: "receive" }))).toBe(0);
});

test("every technique copes with night, orbit, the poles and an empty sky", async ({ globe, yard }) => {
  await globe.open(yard);
  const states = [
    { camera: { lon: 20, lat: 25, height: 1.9e7, heading: 0, pitch: -90 }, sun: { azimuth: 90, elevation: 20 } },
    { camera: { lon: 0, lat: 90, height: 50, heading: 0, pitch: -10 }, sun: { azimuth: 0, elevation: 3 } },
    { camera: lookingAt(PLAIN, 100, 0, -30), sun: { azimuth: 0, elevation: -30 } },
    { camera: { ...PLAIN, height: 5e6, heading: 0, pitch: 90 }, sun: { azimuth: 0, elevation: 90 } },
  ];
  const want = [];
  for (const state of states) want.push(await globe.picture(state));
  for (const shadows of [
    ...["single", "psm", "lispsm", "logpsm", "sdsm", "volumes", "raytraced"].map((technique) => ({ technique })),
    { filter: "vsm" },
    { filter: "pcss" },
  ]) {
    for (const [index, state] of states.entries()) {
      const mask = await globe.withShadows(
        shadows.technique === "raytraced" ? shadows : { mapSize: 512, ...shadows },
        state,
      );
      expect
        .soft(mask.differences(want[index], 127) / (320 * 180), JSON.stringify([shadows, index]))
        .toBeLessThan(0.02);
    }
  }
});

test("the texel view shows perspective and projective aliasing", async ({ globe, yard }) => {
  await globe.open(yard);
  const coarseness = (picture, y) => picture.rgb(160, y)[0] - picture.rgb(160, y)[2];
  const shadows = { technique: "single", mapSize: 256 };
  const level = await globe.withShadows(shadows, {
    view: "texels",
    camera: lookingAt(PLAIN, 100, 0, -25),
    sun: { azimuth: 90, elevation: 80 },
  });
  expect(coarseness(level, 175)).toBeGreaterThan(coarseness(level, 5) + 100);
  // From above, 256 texels over 320 pixels are about one to one, until a low sun stretches them.
  const camera = lookingAt(PLAIN, 100, 0, -90);
  const overhead = coarseness(await globe.picture({ camera }), 90);
  expect(overhead).toBeGreaterThan(0);
  expect(overhead).toBeLessThan(70);
  expect(coarseness(await globe.picture({ sun: { elevation: 0.5 } }), 90)).toBeGreaterThan(overhead + 50);
});
