import { rayTrace } from "./support/oracle.ts";
import { expect, test } from "./support/test.ts";

const SIZE = { width: 480, height: 270 };
test.use({ viewport: SIZE });

const ROOFS = ["-122.4415,37.7722,230,228,-26", "130,18"];
const STREET = ["-122.4469,37.76998,84.4,261,0", "170,35"];

async function openBesideTruth(globe, url, camera, sun) {
  const truth = rayTrace(camera, sun, SIZE);
  for (const kind of ["shaded", "lit"]) {
    const share = truth.count((x, y) => truth.kind(x, y) === kind) / truth.count((x, y) => truth.kind(x, y) !== "sky");
    expect(share).toBeGreaterThan(0.1);
  }
  await globe.open(url, `ui=0&view=mask&camera=${camera}&sun=${sun}`);
  return truth;
}

async function expectWithin(globe, truth, shadows, limitPercent) {
  const wrongPercent = (await globe.withShadows(shadows)).wrongPercent(truth);
  console.log(`${wrongPercent.toFixed(2)}% wrong`, JSON.stringify(shadows));
  expect.soft(wrongPercent, JSON.stringify(shadows)).toBeLessThan(limitPercent);
}

for (const [name, camera, sun] of [
  ["a valley at dawn", "85.335,28.135,4700,62,-12", "95,14"],
  ["mountains from above", "85.47,28.11,22000,0,-90", "250,12"],
  ["the edge of the data", "85.47,28.01,22000,0,-90", "240,12"],
  ["roofs", "-122.4415,37.7722,230,228,-20", "130,18"],
  ["a street", ...STREET],
]) {
  test(`the mask of ${name} is within 0.1% of the ray trace, and near it by meshes and by rays`, async ({
    globe,
    demo,
  }) => {
    const truth = await openBesideTruth(globe, demo, camera, sun);
    await expectWithin(globe, truth, {}, 0.1);
    await expectWithin(globe, truth, { ground: "mesh" }, 0.3);
    await expectWithin(globe, truth, { technique: "raytraced" }, 0.2);
  });
}

test("every technique, filter and kind of map is near the ray trace", async ({ globe, demo }) => {
  const truth = await openBesideTruth(globe, demo, ...ROOFS);
  for (const [shadows, limitPercent] of [
    [{ technique: "volumes" }, 0.2],
    [{ technique: "sdsm" }, 0.3],
    [{ technique: "single" }, 2],
    ...["psm", "lispsm", "logpsm"].map((technique) => [{ technique }, 1]),
    ...["hard", "linear", "pcf4", "pcss"].map((filter) => [{ filter }, 0.5]),
    ...["mipmap", "gaussian", "sat"].map((prefilter) => [{ filter: "vsm", prefilter }, 2]),
    [{ technique: "lispsm", filter: "pcss", depthBits: 24, planeBias: 1 }, 2],
    [{ technique: "logpsm", filter: "vsm", depthBits: 16 }, 3],
    [{ technique: "sdsm", filter: "vsm", prefilter: "sat", splits: "logarithmic", cascades: 2 }, 2],
    [{ splits: [300, 600], faces: "front", mapSize: 1500 }, 2],
    [{ fit: false }, 1],
  ]) {
    await expectWithin(globe, truth, shadows, limitPercent);
  }
});

test("at eye level, each warp beats a single map of its size near the camera", async ({ globe, demo }) => {
  const truth = await openBesideTruth(globe, demo, ...STREET);
  const nearby = async (technique) =>
    (await globe.withShadows({ technique })).wrongPercent(truth, SIZE.height / 2 + 10);
  const single = await nearby("single");
  for (const technique of ["psm", "lispsm", "logpsm"]) {
    const warped = await nearby(technique);
    console.log(`${technique} ${warped.toFixed(2)}%, single ${single.toFixed(2)}%`);
    expect(warped).toBeLessThan(single / 2);
  }
});

test("the lab's share of wrong pixels is the float64 ray trace's", async ({ globe, demo }) => {
  const truth = await openBesideTruth(globe, demo, ...ROOFS);
  const wantPercent = (await globe.withShadows({ technique: "single", mapSize: 256, fit: false })).wrongPercent(truth);
  const overlay = await globe.picture({ view: "errors" });
  const { errors } = await globe.stats();
  expect(wantPercent).toBeGreaterThan(2);
  expect((100 * errors.wrong) / wantPercent).toBeCloseTo(1, 1);
  const marked = overlay.count((x, y) => Math.abs(overlay.rgb(x, y)[0] - overlay.rgb(x, y)[2]) > 30);
  expect(marked / (SIZE.width * SIZE.height)).toBeCloseTo(errors.differing, 3);

  // The compared side is scored by itself.
  await globe.settle({ view: "mask" });
  const other = { technique: "single", mapSize: 256 };
  const otherPercent = (await globe.withShadows(other)).wrongPercent(truth);
  await globe.withShadows({ technique: "single", mapSize: 256, fit: false });
  await globe.settle({ view: "errors", compare: other });
  expect(otherPercent).toBeLessThan(0.8 * wantPercent);
  expect((100 * (await globe.stats()).compare.errors.wrong) / otherPercent).toBeCloseTo(1, 1);
});

test("the mask is the term that shades the picture, errors and all", async ({ globe, demo }) => {
  const truth = await openBesideTruth(globe, demo, ...ROOFS);
  // This map is so coarse that the picture could not follow its mask by being right.
  const coarse = { technique: "single", mapSize: 256, filter: "hard" };
  const pairAt = async (darkness) => {
    await globe.settle({ view: "mask" });
    const mask = await globe.withShadows({ ...coarse, darkness });
    return { mask, picture: await globe.picture({ view: "shaded" }) };
  };
  const [none, half, full] = [await pairAt(0), await pairAt(0.5), await pairAt(1)];
  const brightness = ({ picture }, x, y) => picture.rgb(x, y).reduce((sum, band) => sum + band);
  // Antialiasing looks far along an edge, so only pixels in a smooth part of the picture and of the mask are judged.
  const steps = [-1, 0, 1];
  const amid = (loss) => (x, y) => {
    const alike = (column, row) =>
      none.mask.rgb(column, row)[0] - full.mask.rgb(column, row)[0] === loss &&
      Math.abs(brightness(none, column, row) - brightness(none, x, y)) < 12;
    const inside = x > 0 && y > 0 && x < SIZE.width - 1 && y < SIZE.height - 1;
    return inside && steps.every((down) => steps.every((across) => alike(x + across, y + down)));
  };
  const [unshadowed, shadowed] = [amid(0), amid(255)];
  const darkens = (x, y) =>
    brightness(none, x, y) > brightness(half, x, y) && brightness(half, x, y) > brightness(full, x, y);

  // A mask of 8 bits hides a loss too small to change a band by more than one step.
  const changes = (x, y) => Math.abs(brightness(none, x, y) - brightness(full, x, y)) > 3;
  const missed = (x, y) => unshadowed(x, y) && full.mask.kind(x, y) === "lit" && truth.kind(x, y) === "shaded";

  expect(truth.count(shadowed)).toBeGreaterThan(2000);
  expect(truth.count(missed)).toBeGreaterThan(200);
  expect(truth.count((x, y) => unshadowed(x, y) && changes(x, y))).toBe(0);
  expect(truth.count((x, y) => shadowed(x, y) && !darkens(x, y))).toBe(0);
  expect(truth.count((x, y) => shadowed(x, y) && Math.abs(half.mask.rgb(x, y)[0] - 127.5) > 1)).toBe(0);
});

test("the lab scores each side on the whole picture, wherever the divider is", async ({ globe, demo }) => {
  const coarse = { technique: "single", mapSize: 256, fit: false };
  await globe.open(demo, `ui=0&view=errors&camera=${ROOFS[0]}&sun=${ROOFS[1]}`);
  const alone = await globe.withShadows(coarse);
  const { errors } = await globe.stats();
  expect(errors.wrong).toBeGreaterThan(0.02);
  for (const divider of [0, 0.3, 1]) {
    await globe.settle({ compare: coarse, divider });
    const stats = await globe.stats();
    expect([stats.errors, stats.compare.errors]).toEqual([errors, errors]);
  }

  // Each side still shows only on its own part.
  const halves = await globe.picture({ compare: globe.opening, divider: 0.5 });
  const changed = (x, y) => halves.rgb(x, y).some((value, band) => value !== alone.rgb(x, y)[band]);
  expect(halves.count((x, y) => x < SIZE.width / 2 && changed(x, y))).toBe(0);
  expect(halves.count((x, y) => x >= SIZE.width / 2 && changed(x, y))).toBeGreaterThan(1000);
  expect((await globe.stats()).errors).toEqual(errors);
});
