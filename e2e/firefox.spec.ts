// Every pipeline under a second shader compiler and a second rasteriser.

import { PNG } from "pngjs";
import { firefoxPath, SIZE, test } from "./support/firefox.ts";
import { beside, lookingAt, pixelOf } from "./support/geometry.ts";
import { plainSheet } from "./support/gltf.ts";
import { judgeHours, rayTrace } from "./support/oracle.ts";
import { above, blankPicture, ring, SITE, square } from "./support/site.ts";
import { expect } from "./support/test.ts";
import { BOX } from "./support/yard.ts";

test.skip(!firefoxPath, "Firefox is not installed");

const TECHNIQUES = ["csm", "single", "psm", "lispsm", "logpsm", "sdsm", "volumes", "raytraced"];
/** The box's shadow reaches from its north wall, 5 m north of its middle, to 25 m. */
const OVER_BOX = { camera: lookingAt(beside(BOX, 0, 15), 90, 0, -90), sun: { azimuth: 180, elevation: 45 } };
const IN_SHADOW = beside(BOX, 0, 18);
const IN_SUN = beside(BOX, 20, 18);

function rgbAt(picture, place) {
  const { x, y } = pixelOf(OVER_BOX.camera, place, picture);
  return picture.rgb(x, y);
}

const dataUrl = (bytes) => `data:application/octet-stream;base64,${bytes.toString("base64")}`;

function blobUrl(page, bytes) {
  return page.evaluate((values) => URL.createObjectURL(new Blob([new Uint8Array(values)])), [...bytes]);
}

/** Serves the sheet as one file. */
function sheetUrl(page) {
  const parts = plainSheet();
  const files = plainSheet((document) => {
    document.buffers[0].uri = dataUrl(parts["sheet.bin"]);
    document.images[0].uri = dataUrl(parts["my leaf.png"]);
  });
  return blobUrl(page, files["sheet.gltf"]);
}

test("in Firefox, every technique and filter is near the float64 ray trace", async ({ globe, demo }) => {
  const camera = "-122.4415,37.7722,230,228,-26";
  const truth = rayTrace(camera, "130,18", SIZE);
  expect(truth.count((x, y) => truth.kind(x, y) === "shaded")).toBeGreaterThan(10_000);
  await globe.open(demo, `ui=0&view=mask&camera=${camera}&sun=130,18`);
  for (const [shadows, maxPercent] of [
    ...["csm", "sdsm", "volumes", "raytraced"].map((technique) => [{ technique }, 0.3]),
    ...["single", "psm", "lispsm", "logpsm"].map((technique) => [{ technique }, 1]),
    [{ technique: "raytraced", soft: true }, 0.3],
    ...["hard", "linear", "pcf4", "pcss"].map((filter) => [{ filter }, 0.5]),
    ...["mipmap", "gaussian", "sat"].map((prefilter) => [{ filter: "vsm", prefilter, mapSize: 1024 }, 2]),
    [{ faces: "front", planeBias: 1, depthBits: 24, maxDistance: 1e5 }, 2],
    [{ technique: "logpsm", faces: "front", depthBits: 16, normalShading: false }, 3],
  ]) {
    const wrongPercent = (await globe.withShadows(shadows)).wrongPercent(truth);
    console.log(`${wrongPercent.toFixed(2)}% wrong`, JSON.stringify(shadows));
    expect.soft(wrongPercent, JSON.stringify(shadows)).toBeLessThan(maxPercent);
  }

  const coarse = { technique: "single", mapSize: 256, fit: false };
  const wantPercent = (await globe.withShadows(coarse)).wrongPercent(truth);
  await globe.settle({ view: "errors" });
  expect((100 * (await globe.stats()).errors.wrong) / wantPercent).toBeCloseTo(1, 1);
  // Only the demo has a base map.
  expect((await globe.withShadows({}, { view: "shaded" })).colours()).toBeGreaterThan(1000);
});

test("in Firefox, every view and a plan show the box's shadow where geometry puts it", async ({ globe, yard }) => {
  await globe.open(yard);
  const brightness = (picture, place) => rgbAt(picture, place).reduce((sum, band) => sum + band);
  const shaded = await globe.picture({ ...OVER_BOX, view: "shaded" });
  for (const view of ["shaded", "cascades", "frusta", "errors"]) {
    const picture = await globe.picture({ view });
    expect(brightness(picture, IN_SHADOW), view).toBeLessThan(0.9 * brightness(picture, IN_SUN));
  }
  // A map of 2048 texels is finer than 320 pixels, which the view shows in blue.
  const [red, , blue] = rgbAt(await globe.picture({ view: "texels" }), IN_SUN);
  expect(blue).toBeGreaterThan(red + 50);
  // The ground casts nothing, so the map is one colour but for its black margin and the box.
  expect((await globe.picture({ view: "maps" })).colours()).toBeGreaterThan(3);

  // From farther off, the outlines of the frozen frustum are in view.
  await globe.settle({ view: "frusta" });
  const outlined = await globe.picture({ camera: lookingAt(BOX, 400, 30, -40) });
  expect(outlined.differences(await globe.picture({ view: "shaded" }), 30)).toBeGreaterThan(100);

  const plan = new PNG({ width: 2, height: 2 });
  plan.data.fill(Buffer.from([255, 0, 0, 255]));
  const url = await blobUrl(globe.page, PNG.sync.write(plan));
  const planned = await globe.picture({ ...OVER_BOX, plan: { url, lon: IN_SUN.lon, lat: IN_SUN.lat, width: 10 } });
  expect(rgbAt(planned, IN_SUN)[0]).toBeGreaterThan(rgbAt(planned, IN_SUN)[1] + 80);
  expect(rgbAt(planned, IN_SHADOW)).toEqual(rgbAt(shaded, IN_SHADOW));
});

test("in Firefox, a model with holes casts under every technique, and under lamps", async ({ globe, yard }) => {
  await globe.open(yard);
  const { lon, lat } = beside(BOX, -30, 0);
  await globe.settle({ ...OVER_BOX, models: [{ url: await sheetUrl(globe.page), lon, lat }] });
  // The sheet is 10 m up, so its shadow lies 10 m north of it. Its north-west quarter is clear.
  const [underHole, underLeaf] = [beside(BOX, -27.5, 17.5), beside(BOX, -22.5, 17.5)];
  for (const technique of TECHNIQUES) {
    const mask = await globe.withShadows({ technique });
    const lights = [underHole, underLeaf, IN_SHADOW, IN_SUN].map((place) => rgbAt(mask, place)[0]);
    expect(lights, technique).toEqual([255, 0, 0, 255]);
  }

  // From 30 m over the sheet's middle and 20 m south, its quarters fall 1.5 times as far off.
  const lamp = { ...beside(BOX, -25, -15, 30), color: "#ffffff", intensity: 1e6, range: 200 };
  const [throughHole, behindLeaf] = [beside(BOX, -28.75, 18.75), beside(BOX, -21.25, 18.75)];
  for (const light of [{ type: "point" }, { type: "spot", heading: 0, pitch: -42, angle: 80 }]) {
    const night = { view: "shaded", sun: { azimuth: 0, elevation: -60 }, lights: [{ ...lamp, ...light }] };
    const picture = await globe.withShadows({}, night);
    expect(rgbAt(picture, behindLeaf)[2], light.type).toBeLessThan(rgbAt(picture, throughHole)[2] / 2);
  }
});

test("in Firefox, maps of hours and a study agree with plain rays", async ({ globe, demo, yard }) => {
  const { page } = globe;
  const date = "2026-12-21";
  const camera = [-122.4462, 37.7695, 170, 0, -50];
  await globe.open(demo, `ui=0&view=hours&study.from=${date}&camera=${camera}`);
  await globe.settle();
  const judged = { viewportSize: () => SIZE, evaluate: (...args) => page.evaluate(...args) };
  expect((await judgeHours(judged, camera, date, 12)).within).toBeGreaterThanOrEqual(0.98);

  // At an equinox open ground has twelve hours of sun, so with the box gone a point gains all that it lacked.
  await globe.open(yard, "ui=0&time=2026-03-20T15:00:00Z&camera=0,0,2e7,0,-90");
  const point = beside(BOX, 0, 9);
  const points = [{ lon: point.lon, lat: point.lat }];
  const edits = [{ ...BOX, hidden: true }];
  await globe.settle({ camera: OVER_BOX.camera, view: "lost", study: { step: 20 }, edits, points });
  const [studied] = (await page.evaluate(() => gnomon.table())).points;
  const mapped = await page.evaluate(({ x, y }) => gnomon.hoursAt(x, y), pixelOf(OVER_BOX.camera, point, SIZE));
  expect(studied.after).toBeCloseTo(12, 0);
  expect(studied.lost).toBeLessThan(-2);
  expect(mapped).toBeCloseTo(studied.lost, 0);
});

test("in Firefox, typing and a dropped file survive a reload, and a report is made", async ({ globe, yard }) => {
  const { page } = globe;
  const press = async (name) => {
    const button = await page.waitForSelector(`::-p-xpath(//button[contains(., "${name}")])`);
    await button.evaluate((element) => element.scrollIntoView());
    await button.click();
  };
  await page.setViewport({ width: 760, height: 460 });
  await globe.open(yard, above(SITE));
  await globe.settle();
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "plan.png"));
      dispatchEvent(new DragEvent("drop", { dataTransfer, clientX: 500, clientY: 230 }));
    },
    [...blankPicture()],
  );
  await page.waitForSelector("#design input[type=number]");
  await press("Tour");
  await press("Add this view");
  await page.locator("#tour textarea").click();
  await page.keyboard.type("Half a thou");
  await page.reload();
  await page.waitForFunction(() => window.gnomon);
  await globe.settle();
  expect(await globe.get()).toMatchObject({
    plan: { url: "dropped:1/plan.png" },
    tour: { stops: [{ caption: "Half a thou" }] },
  });
  expect(await page.$$("#notices > button:not(#coarse)")).toEqual([]);

  await globe.settle({ buildings: [{ footprint: ring(square(SITE, 5)), height: 20 }] });
  await press("Proposal");
  await press("Make a report");
  await page.waitForSelector(".report img", { timeout: 120_000 });
  const plans = await page.$$eval(".report img", (images) => images.map(({ src }) => src));
  expect(new Set(plans).size).toBeGreaterThan(15);
});
