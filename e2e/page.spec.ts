import { beside, lookingAt, pixelOf } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { PLAIN } from "./support/yard.ts";

const SIZE = { width: 560, height: 320 };
test.use({ viewport: SIZE, hasTouch: true });

test("the page opens on the mountains, and its controls set the time and the view", async ({ globe, demo, page }) => {
  await globe.open(demo, "");
  expect((await globe.picture()).colours()).toBeGreaterThan(5000);
  expect((await globe.get()).camera.lon).toBeCloseTo(85.5, 0);
  await expect(page.locator("#credits")).toContainText(/NASA.*NOAA.*OpenStreetMap/);

  await page.getByRole("button", { name: "Haight", exact: true }).click();
  await globe.settle();
  await page.getByLabel("Date").fill("2027-01-15");
  await page.getByLabel("Time of day").fill("615");
  expect(await globe.get()).toMatchObject({
    camera: { lon: expect.closeTo(-122.44, 1) },
    time: "2027-01-15T10:15:00-08:00",
  });
  await expect(page.locator("#clock")).toHaveText("10:15");

  await page.getByRole("button", { name: "Earth" }).click();
  await globe.settle();
  const state = await globe.get();
  expect(state.camera.height).toBeGreaterThan(1e7);
  expect(state.camera).toMatchObject({ lon: 20, lat: 25 });
  await globe.open(demo, await globe.queryOnArrival());
  expect(await globe.get()).toEqual(state);
});

test("set merges deeply, and a bad field throws and changes nothing", async ({ globe, demo, page }) => {
  await globe.open(demo);
  await page.evaluate(() => gnomon.set({ camera: { heading: 33 }, sun: { azimuth: 1, elevation: 2 }, fov: undefined }));
  const state = await globe.get();
  expect(state).toMatchObject({
    camera: { heading: 33, pitch: -90 },
    sun: { azimuth: 1 },
    shadows: { technique: "csm" },
  });
  for (const [bad, name] of [
    [{ fov: 40, camera: { lat: Number.NaN } }, /camera\.lat/],
    [{ fov: 5n }, /fov/],
    [{ camera: [1] }, /camera/],
    [undefined, /state/],
  ]) {
    await expect(page.evaluate((partial) => gnomon.set(partial), bad)).rejects.toThrow(name);
  }
  expect(JSON.stringify(await globe.get())).toBe(JSON.stringify(state));
  await page.evaluate(() => gnomon.set({ time: new Date(0) }));
  expect(await globe.get()).toMatchObject({ time: "1970-01-01T00:00:00.000Z", sun: null });
});

test("mouse, keyboard and fingers move the camera", async ({ globe, yard, page, context }) => {
  await globe.open(yard, "controls=none&view=mask");
  await globe.settle({ camera: lookingAt(PLAIN, 500, 20, -45) });
  const spot = beside(PLAIN, 60, 30, PLAIN.height);
  const camera = async () => (await globe.get()).camera;
  const spotPixel = async () => pixelOf(await camera(), spot, SIZE);
  const expectSpotAt = async ({ x, y }) => {
    const at = await spotPixel();
    expect(Math.hypot(at.x - x, at.y - y)).toBeLessThan(2);
  };
  const drag = async (from, to, button = "left") => {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down({ button });
    await page.mouse.move(to.x, to.y, { steps: 4 });
    await page.mouse.up({ button });
  };

  const held = { x: 200, y: 220 };
  await drag(await spotPixel(), held);
  await expectSpotAt(held);

  let before = await camera();
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await camera()).height).toBeLessThan(before.height - 50);
  await expectSpotAt(held);

  await drag(held, { x: 256, y: 188 }, "right");
  expect(await camera()).toMatchObject({ heading: expect.closeTo(40, 0), pitch: expect.closeTo(-35, 0) });
  await expectSpotAt(held);

  await page.keyboard.press("ArrowLeft");
  expect((await spotPixel()).x).toBeGreaterThan(held.x + 5);
  await page.keyboard.press("Shift+ArrowRight");
  expect((await camera()).heading).toBeCloseTo(43, 0);

  const input = await context.newCDPSession(page);
  const touch = async (...path) => {
    for (const [i, touchPoints] of [...path, []].entries()) {
      await input.send("Input.dispatchTouchEvent", {
        type: i === 0 ? "touchStart" : i < path.length ? "touchMove" : "touchEnd",
        touchPoints,
      });
    }
  };
  const middle = { x: 280, y: 160 };
  await touch([await spotPixel()], [middle]);
  await expectSpotAt(middle);
  before = await camera();
  await touch(
    ...[40, 60, 80].map((apartPx) => [-1, 1].map((side) => ({ id: side + 1, x: 280 + side * apartPx, y: 160 }))),
  );
  expect(((await camera()).height - PLAIN.height) / (before.height - PLAIN.height)).toBeCloseTo(0.5, 1);
});

test("each debug view shows something of its own", async ({ globe, demo }) => {
  await globe.open(demo, "ui=0&camera=-122.4415,37.7722,230,228,-15&sun=130,18");
  const shaded = await globe.picture();
  for (const view of ["cascades", "maps", "frusta"]) {
    const picture = await globe.picture({ view });
    expect(picture.colours(), view).toBeGreaterThan(200);
    expect(picture.differences(shaded, 20), view).toBeGreaterThan(5000);
  }
});

test("from orbit one side of the Earth is in day and the other in night", async ({ globe, demo }) => {
  // At 18:00 UTC on an equinox the sun sets on the prime meridian, give or take 2°.
  await globe.open(demo, "ui=0&view=mask&camera=0,0,2e7,0,-90&time=2026-03-20T18:00:00Z");
  const places = [-40, -3, 6, 40].map((lon) => ({ lon, lat: -5 }));
  expect(await globe.lightAt({}, ...places)).toEqual(["lit", "lit", "shaded", "shaded"]);
});
