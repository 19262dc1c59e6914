import { beside, lookingAt } from "./support/geometry.ts";
import { judgeHours } from "./support/oracle.ts";
import { cameraQuery, onEachDevice, test } from "./support/person.ts";
import { expect } from "./support/test.ts";
import { BOX } from "./support/yard.ts";

const EQUINOX = "time=2026-03-20T15:00:00Z";

onEachDevice(() => {
  test("the map shows progress, can be cancelled, and gives the hours under the pointer", async ({
    globe,
    yard,
    page,
    person,
  }) => {
    await globe.open(yard, `${EQUINOX}&controls=map&${cameraQuery(lookingAt(BOX, 150, 180, -30))}&study.step=1`);
    const legend = page.locator("#legend");
    await person.press("Sun map");
    await person.press("Sun hours");
    await expect.poll(() => legend.getByRole("progressbar").evaluate(({ value }) => value)).toBeGreaterThan(0);
    await person.checkAccess();
    await legend.getByRole("button", { name: "Cancel" }).click();
    await expect(legend).toBeHidden();

    await page.getByText("Dates, window and threshold").click();
    await person.type("Step (min)", "120");
    await person.press("Sun hours");
    // On a phone the panel rests on the legend, whose height changes until the map is complete.
    await expect(page.locator("#hours-value")).toHaveText(/h$/);
    await person.press("Close");
    // At an equinox a roof has twelve hours, and a north wall none.
    for (const [place, hours] of [
      [{ ...BOX, height: 20 }, "12 h"],
      [beside(BOX, 0, 5, 10), "0 h"],
    ]) {
      await person.point(place);
      await expect(page.locator("#hours-value")).toHaveText(hours);
    }
    await expect(legend).toContainText("only the coarse globe");
  });
});

test("the map of hours lost agrees with the table, and knows what is gained", async ({ globe, yard, page, person }) => {
  const STEP_MIN = 10;
  const [lost, gained] = [beside(BOX, 40, 9), beside(BOX, 0, 9)];
  const footprint = [
    [35, -5],
    [45, -5],
    [45, 5],
    [35, 5],
  ]
    .map((corner) => beside(BOX, ...corner))
    .map(({ lon, lat }) => [lon, lat]);
  await globe.open(yard, `ui=0&${EQUINOX}&${cameraQuery(lookingAt(beside(BOX, 20, 0), 110, 0, -90))}`);
  await globe.settle({
    view: "lost",
    study: { step: STEP_MIN },
    buildings: [{ footprint, height: 20 }],
    edits: [{ ...BOX, hidden: true }],
    points: [lost, gained].map(({ lon, lat }) => ({ lon, lat })),
  });
  const mapped = async (place) => page.evaluate(({ x, y }) => gnomon.hoursAt(x, y), await person.pixel(place));
  const { points } = await page.evaluate(() => gnomon.table());
  expect([points[0].lost > 2, points[1].lost < -2]).toEqual([true, true]);
  // The table times a shadow to the minute. The map samples it, and so has each of its two ends within half a step.
  for (const [i, place] of [lost, gained].entries()) {
    expect(60 * Math.abs((await mapped(place)) - points[i].lost)).toBeLessThanOrEqual(STEP_MIN);
  }
  expect([await mapped(beside(BOX, 20, -25)), await mapped(beside(BOX, 40, 0, 20))]).toEqual([0, null]);

  // Another time of the same day is the same map.
  const { frames } = await globe.stats();
  await globe.settle({ time: "2026-03-20T18:00:00Z" });
  expect((await globe.stats()).frames).toBe(frames + 1);
});

test("a map whose tiles failed says so", async ({ globe, yard, page }) => {
  globe.expected.push(/status of 502/);
  await page.route(/tiles\/buildings\/0/, (route) => route.fulfill({ status: 502 }));
  await globe.open(
    yard,
    `${EQUINOX}&controls=none&view=hours&study.step=120&${cameraQuery(lookingAt(BOX, 150, 0, -60))}`,
  );
  await globe.settle();
  await expect(page.locator("#legend")).toContainText("Some data did not load");
});

test("in the Haight, the map is within ten minutes of plain rays at 98% of its points", async ({
  globe,
  demo,
  page,
}) => {
  await page.setViewportSize({ width: 200, height: 120 });
  const [camera, date] = [[-122.4462, 37.7695, 170, 0, -50], "2026-12-21"];
  await globe.open(demo, `ui=0&view=hours&study.from=${date}&camera=${camera}`);
  await globe.settle();
  expect((await judgeHours(page, camera, date, 8)).within).toBeGreaterThanOrEqual(0.98);
});
