import { beside, crossesBox, pixelOf, radians } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { COURT, PLAIN } from "./support/yard.ts";

test.use({ viewport: { width: 320, height: 320 } });

const NIGHT = { view: "shaded", sun: { azimuth: 0, elevation: -60 } };
/** The yard's slab, and its corners in metres from the ground under its middle. */
const SLAB = beside(COURT, 100, 0);
const CORNERS = [
  [-5, -5, 20],
  [5, 5, 30],
];

function brightness(picture, camera, place, band = 2) {
  const { x, y } = pixelOf(camera, place, picture);
  return picture.rgb(x, y)[band];
}

for (const [name, light] of [
  ["a point light's shadow is unbroken across three cube faces", { type: "point" }],
  ["a spot light's shadow is where geometry puts it", { type: "spot", heading: 45, pitch: -42, angle: 100 }],
]) {
  test(name, async ({ globe, yard }) => {
    await globe.open(yard);
    // The cube's corner points at the ground 31 m east and north of the slab, inside its shadow.
    const [lamp, eye] = [
      [-14, -14, 45],
      [25, 25, 70],
    ];
    const camera = { ...beside(SLAB, ...eye), heading: 0, pitch: -90 };
    const lights = [{ ...beside(SLAB, ...lamp), ...light, color: "#ffffff", intensity: 3e6, range: 200 }];
    const picture = await globe.picture({ ...NIGHT, camera, lights });
    const unshadowed = await globe.withShadows({ buildings: "receive" });

    const found = { lit: 0, shaded: 0, wrong: [] };
    for (let eastM = 0; eastM < 55; eastM += 0.25) {
      for (let northM = 0; northM < 55; northM += 0.25) {
        const around = [
          [-1, -1],
          [-1, 1],
          [1, -1],
          [1, 1],
        ].map(([east, north]) => [eastM + 1.2 * east, northM + 1.2 * north, 0]);
        const blocked = around.filter((point) => crossesBox(lamp, point, ...CORNERS)).length;
        if (blocked % 4 !== 0 || around.some((point) => crossesBox(eye, point, ...CORNERS))) continue;
        const [got, full] = [picture, unshadowed].map((from) => brightness(from, camera, beside(SLAB, eastM, northM)));
        found[blocked ? "shaded" : "lit"]++;
        if (blocked ? got > full / 2 : got < full - 3) found.wrong.push([eastM, northM, got, full]);
      }
    }
    expect(crossesBox(lamp, [31, 31, 0], ...CORNERS)).toBe(true);
    expect(Math.min(found.lit, found.shaded)).toBeGreaterThan(5000);
    expect(found.wrong.slice(0, 5)).toEqual([]);
  });
}

test("sixteen lights shine at once beside the sun, and a spot light keeps to its cone", async ({ globe, yard }) => {
  await globe.open(yard);
  const camera = { ...PLAIN, height: PLAIN.height + 120, heading: 0, pitch: -90 };
  const under = (index, eastM = 0) =>
    beside(PLAIN, 30 * (index % 4) - 45 + eastM, 30 * (index >> 2) - 45, PLAIN.height);
  const lights = Array.from({ length: 16 }, (_, index) => {
    const type = index % 2 ? "spot" : "point";
    return { ...under(index), height: null, above: 8, type, angle: 60, color: "#ff0000", intensity: 20_000, range: 14 };
  });
  const sunOnly = await globe.picture({ view: "shaded", camera, sun: { azimuth: 100, elevation: 20 } });
  const picture = await globe.picture({ lights });
  const gain = (place) => brightness(picture, camera, place, 0) - brightness(sunOnly, camera, place, 0);
  const coneM = 8 * Math.tan(radians(30));
  lights.forEach(({ type }, index) => {
    const outward = index % 4 < 2 ? 1 : -1;
    expect(gain(under(index, outward * 0.6 * coneM)), `light ${index}`).toBeGreaterThan(20);
    expect(gain(under(index, outward * 1.3 * coneM)) > 5, `light ${index}`).toBe(type === "point");
  });
});

test("the demo has a night view, whose lamps stay behind with it", async ({ globe, demo, page }) => {
  await page.setViewportSize({ width: 640, height: 300 });
  await globe.open(demo, "camera=0,0,2e7,0,-90");
  await page.getByRole("button", { name: "Haight at night" }).click();
  const [picture, state] = [await globe.picture(), await globe.get()];
  expect(state.lights.map(({ type }) => type)).toEqual([...Array(8).fill("point"), "spot"]);
  await globe.open(demo, await globe.queryOnArrival());
  expect(await globe.get()).toEqual(state);
  expect(picture.differences(await globe.picture({ lights: [] }), 20)).toBeGreaterThan(5000);

  await globe.settle(state);
  await page.getByRole("button", { name: "Earth" }).click();
  expect((await globe.get()).lights).toEqual([]);
});
