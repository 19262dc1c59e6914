import { beside, lookingAt, pixelOf, radians } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { BOX, CAPE_TOWN, COURT, OSLO, PLAIN, RIDGE_FOOT, TOWER } from "./support/yard.ts";

test("a ridge 10 km off shades a spot at every heading, from 2 m and from 20 km up", async ({ globe, yard }) => {
  await globe.open(yard);
  const sun = { azimuth: 0, elevation: 8 };
  // The shadow ends about 2,000 / tan 8° = 14.2 km from the ridge.
  const beyond = beside(RIDGE_FOOT, 0, -4700);
  for (let heading = 0; heading < 360; heading += 45) {
    const low = lookingAt(RIDGE_FOOT, 4, heading, -30);
    expect(await globe.lightAt({ sun, camera: low }, RIDGE_FOOT), `low, heading ${heading}`).toEqual(["shaded"]);
    const high = { ...RIDGE_FOOT, height: 20_000, heading, pitch: -90 };
    expect(await globe.lightAt({ camera: high }, RIDGE_FOOT, beyond), `high, heading ${heading}`).toEqual([
      "shaded",
      "lit",
    ]);
  }
});

test("a cold start facing away from a tower 1.5 km off shows its shadow", async ({ globe, yard }) => {
  const spot = beside(TOWER, 1500, 0);
  const { lon, lat, height } = lookingAt(spot, 200, 90, -50);
  await globe.open(yard, `ui=0&view=mask&camera=${lon},${lat},${height},90,-50&sun=270,10`);
  const across = [-35, -25, 25, 35].map((northM) => beside(spot, 0, northM));
  expect(await globe.lightAt({}, ...across)).toEqual(["lit", "shaded", "shaded", "lit"]);
});

test("level ground of mixed tile levels has not one shaded pixel and no crack", async ({ globe, yard }) => {
  await globe.open(yard);
  // From 150 m up the horizon is 44 km off.
  for (const [aboveM, pitch] of [
    [1, -15],
    [150, -10],
    [20_000, -90],
  ]) {
    for (const elevation of [1, 2, 5, 20, 60, 90]) {
      const camera = { ...PLAIN, height: PLAIN.height + aboveM, heading: 3 * elevation, pitch };
      const mask = await globe.picture({ camera, sun: { azimuth: 47 * elevation, elevation } });
      const dimmed = mask.count((x, y) => mask.kind(x, y) !== "sky" && mask.rgb(x, y)[0] < 255);
      const holes = mask.count((x, y) => y > 0 && mask.kind(x, y) === "sky" && mask.kind(x, y - 1) !== "sky");
      expect({ dimmed, holes, foot: mask.kind(160, 179) }, `${aboveM} m up, sun at ${elevation}°`).toEqual({
        dimmed: 0,
        holes: 0,
        foot: "lit",
      });
    }
  }
});

test("a 20 m box under a 45° sun has a 20 m shadow that touches its foot, and a lit roof", async ({
  globe,
  yard,
  page,
}) => {
  await page.setViewportSize({ width: 480, height: 480 });
  await globe.open(yard);
  for (const pitch of [0, -20, -55, -90]) {
    for (const heading of [115, 180, 250]) {
      const camera = lookingAt(beside(BOX, 0, 13, pitch === 0 ? 25 : 0), 62, heading, pitch);
      const places = [5.05, 5.3, 15, 24.5, 25.5].map((northM) => beside(BOX, 0, northM));
      const light = await globe.lightAt(
        { camera, sun: { azimuth: 180, elevation: 45 } },
        ...places,
        beside(BOX, 0, 0, 20),
      );
      expect(light, `heading ${heading}, pitch ${pitch}`).toEqual([
        "shaded",
        "shaded",
        "shaded",
        "shaded",
        "lit",
        "lit",
      ]);
    }
  }
});

test("at eye level a shadow's edge is straight, and no light leaks under a wall", async ({ globe, yard, page }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  await globe.open(yard);
  const camera = { ...beside(BOX, 0, 27, 1.7), heading: 175, pitch: -15 };
  const mask = await globe.picture({ camera, sun: { azimuth: 160, elevation: 40 } });
  // The roof's north edge lands 20 / tan 40° away, towards 340°.
  const reachM = 20 / Math.tan(radians(40));
  const shadowOf = (eastM, northM, share) =>
    pixelOf(
      camera,
      beside(BOX, eastM - share * reachM * Math.sin(radians(20)), northM + share * reachM * Math.cos(radians(20))),
      mask,
    );
  const [far, near] = [shadowOf(5, 5, 0.1), shadowOf(5, 5, 0.8)];
  const misses = [];
  for (let y = Math.ceil(far.y); y < near.y; y++) {
    const wantX = far.x + ((near.x - far.x) * (y + 0.5 - far.y)) / (near.y - far.y);
    let edgeX = Math.floor(wantX) - 30;
    for (let x = edgeX; x < wantX + 30; x++) edgeX += mask.rgb(x, y)[0] / 255;
    misses.push((edgeX - wantX) * Math.sin(Math.atan2(near.y - far.y, Math.abs(near.x - far.x))));
  }
  expect(misses.length).toBeGreaterThan(100);
  expect(Math.max(...misses.map(Math.abs))).toBeLessThan(1);

  const foot = pixelOf(camera, beside(BOX, -1, 5), mask);
  expect(Math.max(...[-2, -1, 0, 1, 2, 3].map((down) => mask.rgb(foot.x, foot.y + down)[0]))).toBeLessThan(32);
});

test("sun falls into a courtyard and under a raised slab", async ({ globe, yard }) => {
  await globe.open(yard);
  const state = { camera: lookingAt(COURT, 150, 0, -90), sun: { azimuth: 180, elevation: 45 } };
  expect(await globe.lightAt(state, beside(COURT, 0, -2), beside(COURT, 0, 2))).toEqual(["shaded", "lit"]);
  const north = [13, 17, 33, 37].map((northM) => beside(COURT, 100, northM));
  expect(await globe.lightAt({ camera: lookingAt(north[1], 150, 0, -90) }, ...north)).toEqual([
    "lit",
    "shaded",
    "shaded",
    "lit",
  ]);
});

test("a summit stays lit after the plain's sunset, until the Earth shades it too", async ({ globe, yard }) => {
  await globe.open(yard);
  // A point h up sees the sun until it is √(2h/R) below the level: 1.44° at 2,000 m, 1° at 970 m.
  const slope = (heightM) => beside(RIDGE_FOOT, 0, 7900 + heightM, heightM);
  const places = [beside(RIDGE_FOOT, 0, 7000), slope(800), slope(1150), slope(1900)];
  const camera = lookingAt(slope(900), 8000, 0, -25);
  expect(await globe.lightAt({ camera, sun: { azimuth: 180, elevation: -0.9 } }, ...places)).toEqual([
    "shaded",
    "shaded",
    "lit",
    "lit",
  ]);
  expect(await globe.lightAt({ sun: { elevation: -1.5 } }, ...places)).toEqual(Array(4).fill("shaded"));
});

test("a sun at the zenith over a camera that looks straight down gives a whole frame", async ({ globe, yard }) => {
  await globe.open(yard);
  for (const azimuth of [0, 90, 179.9, 180, 359.9]) {
    const state = { camera: { ...BOX, height: 80, heading: azimuth, pitch: -90 }, sun: { azimuth, elevation: 90 } };
    const mask = await globe.picture({ ...state, view: "mask" });
    expect(mask.count((x, y) => mask.kind(x, y) !== "lit")).toBe(0);
    const picture = await globe.picture({ view: "shaded" });
    expect(picture.count((x, y) => Math.max(...picture.rgb(x, y)) < 40)).toBe(0);
    expect(picture.rgb(160, 90)[0]).toBeGreaterThan(picture.rgb(5, 5)[0] + 20);
  }
});

test("a move of less than a texel leaves shadow edges where they were on the ground", async ({ globe, yard }) => {
  // So small a map has texels of several pixels, and any swimming would show.
  await globe.open(yard, "ui=0&view=mask&shadows.mapSize=256&shadows.filter=pcf4&sun=155,35");
  await globe.page.setViewportSize({ width: 960, height: 540 });
  const pixelM = (2 * 60 * Math.tan(radians(30))) / 960;
  const from = (eastPx) => ({ camera: { ...beside(BOX, -12 + eastPx * pixelM, 28, 60), heading: 0, pitch: -90 } });
  const first = await globe.picture(from(0));
  expect((await globe.stats()).cascades[0].texelWidth).toBeGreaterThan(3 * pixelM);
  expect(first.count((x, y) => first.kind(x, y) === "shaded")).toBeGreaterThan(10_000);
  for (const eastPx of [1, 2, 3]) {
    const moved = await globe.picture(from(eastPx));
    expect(moved.count((x, y) => x < 950 && Math.abs(moved.rgb(x, y)[0] - first.rgb(x + eastPx, y)[0]) > 8)).toBe(0);
  }
});

test("a jump from Oslo to Cape Town at noon turns the shadows from north to south", async ({ globe, yard }) => {
  await globe.open(yard);
  for (const [city, light] of [
    [OSLO, ["shaded", "lit"]],
    [CAPE_TOWN, ["lit", "shaded"]],
  ]) {
    const state = { camera: lookingAt(city, 600, 0, -90), time: "2026-03-20T11:10:00Z" };
    const places = [40, -40].map((northM) => beside(city, 0, northM, city.height));
    expect(await globe.lightAt(state, ...places)).toEqual(light);
  }
});

test("the globe has no hole at the poles or the antimeridian", async ({ globe, demo }) => {
  await globe.open(demo);
  for (const [lon, lat, height] of [
    [0, 90, 2e6],
    [77, -90, 2e6],
    [20, 85.05, 3000],
    [-60, -85.05, 9000],
    [180, 66, 3e5],
    [-180, -16.8, 900],
  ]) {
    const mask = await globe.picture({ camera: { lon, lat, height, heading: 10, pitch: -80 } });
    expect(
      mask.count((x, y) => mask.kind(x, y) === "sky"),
      `${lon}, ${lat}`,
    ).toBe(0);
  }
});
