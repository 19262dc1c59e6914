// A report and a picture leave the user's view alone, end while the day plays, and say what is so.

import { lookingAt } from "./support/geometry.ts";
import { cameraQuery, test } from "./support/person.ts";
import { Picture } from "./support/picture.ts";
import { above, DESK, ring, SITE, square, watchLettering } from "./support/site.ts";
import { expect } from "./support/test.ts";
import { BOX } from "./support/yard.ts";

test.use(DESK);

const TOWER = { name: "Tower", footprint: ring(square(SITE, 5)), height: 20 };
const reportOf = (page) => page.getByRole("dialog", { name: "Sun study" });

test("a report that is cancelled and started again never touches the view", async ({ globe, yard, page, person }) => {
  await globe.open(yard, `${above(SITE)}&spot=-40,20.0002&proposal=false`);
  await globe.settle({ buildings: [TOWER] });
  await person.press("Proposal");
  await page.evaluate(() => {
    window.states = new Set();
    setInterval(() => states.add(JSON.stringify(gnomon.get())), 20);
  });
  await person.press("Make a report");
  await expect
    .poll(() =>
      reportOf(page)
        .getByRole("progressbar")
        .evaluate(({ value }) => value),
    )
    .toBeGreaterThan(0);
  await page.keyboard.press("Escape");
  await person.press("Make a report");
  await expect(reportOf(page).getByRole("img")).toHaveCount(18, { timeout: 120_000 });
  expect(await page.evaluate(() => states.size)).toBe(1);
});

test("a report ends while the day plays, and later edits are kept", async ({ globe, yard, page, person }) => {
  await globe.open(yard, above(SITE).replace(/camera=.*/, "camera=0,0,2e7,0,-90"));
  await globe.settle({ buildings: [TOWER] });
  await person.press("Proposal");
  await person.press("Play the day");
  await person.press("Make a report");
  await expect(reportOf(page).getByRole("img")).toHaveCount(18, { timeout: 120_000 });
  await page.keyboard.press("Escape");
  await page.evaluate((tree) => gnomon.set({ trees: [tree] }), SITE);
  await expect(page).toHaveURL(/trees=/);
  await expect(person.find("button", "Pause")).toBeVisible();
});

test("a picture is saved, and idle ends, while the day plays on", async ({ globe, yard, page, person }) => {
  await globe.open(yard, above(SITE));
  await person.press("Play the day");
  await person.press("More");
  const saved = page.waitForEvent("download", { timeout: 30_000 });
  await person.press("Save a picture");
  await saved;
  await globe.settle();
  const { time } = await globe.get();
  await expect.poll(async () => (await globe.get()).time).not.toBe(time);
});

test("a box that is ticked and unticked leaves no edit, in the state or in a report", async ({
  globe,
  yard,
  page,
  person,
}) => {
  await globe.open(yard, above(BOX));
  await person.press("Proposal");
  await person.point({ ...BOX, height: 20 });
  await person.find("checkbox", "Pull it down").check();
  await person.find("checkbox", "Pull it down").uncheck();
  expect.soft((await globe.get()).edits).toEqual([]);

  // An older scene may hold such an edit.
  await globe.settle({ edits: [BOX] });
  await person.press("Make a report");
  await expect(reportOf(page).getByRole("img")).toHaveCount(18, { timeout: 120_000 });
  await expect(reportOf(page)).not.toContainText(/Height corrected|Etc\/GMT/, { timeout: 1000 });
});

test("a picture names a place only while it is in view", async ({ globe, yard, page, person }) => {
  const caption = await watchLettering(page);
  await globe.open(yard, above(SITE));
  await person.type("Search for a place", "Delft", "combobox");
  await expect.poll(async () => (await globe.get()).camera.lon).toBeCloseTo(4.36, 1);
  expect(await caption()).toMatch(/^Delft · /);
  // Voorburg, 8 km to the north.
  await globe.settle({ camera: lookingAt({ lon: 4.36, lat: 52.075 }, 500, 0, -60) });
  expect(await caption()).not.toContain("Delft");
});

test("a picture at sea gives the offset from UTC the usual way round", async ({ globe, yard, page }) => {
  const caption = await watchLettering(page);
  await globe.open(yard, "ui=0&view=mask&camera=-135,0,5000,0,-90&time=2026-06-21T21:00:00Z");
  expect(await caption()).toContain("2026-06-21 12:00 UTC−09:00");
});

test("a comparison has its key in a link and in a picture", async ({ globe, yard, page }) => {
  const caption = await watchLettering(page);
  await page.setViewportSize({ width: 480, height: 300 });
  await globe.open(yard, `view=texels&compare.mapSize=512&controls=none&${cameraQuery(lookingAt(BOX, 100, 0, -50))}`);
  await expect(page.locator("#divider span")).toHaveText([/Map size 2048/, /Map size 512/]);
  await expect(page.getByText("Red is ⅛ of a texel")).toBeVisible();
  expect(await caption()).toMatch(/Red is ⅛.*Left: csm · pcf16, Map size 2048.*Right: csm · pcf16, Map size 512/);
});

test("a picture has no handles, says when it waits, and is not of another view", async ({
  globe,
  yard,
  page,
  person,
}) => {
  await globe.open(yard, above(SITE));
  await globe.settle({ buildings: [TOWER], study: { step: 1 } });
  await person.press("More");
  const plain = new Picture(await person.download("Save a picture"));
  await person.press("Proposal");
  await person.find("combobox", "Edit").selectOption("Tower");
  await person.press("Share");
  expect(new Picture(await person.download("Save a picture")).differences(plain)).toBe(0);
  await page.keyboard.press("Escape");

  await person.press("Hours lost");
  await person.press("More");
  await person.press("Save a picture");
  await expect(page.locator("#notices")).toContainText("once the view is complete");
  await page.locator("#legend").getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator("#notices > button:not(#coarse)")).toHaveText([/The picture was not saved/]);
});
