// Undo takes back the last thing that the user did, and nothing else is lost by a slip.

import { beside } from "./support/geometry.ts";
import { drop, test } from "./support/person.ts";
import { above, DESK, lonLat, MIDDLE, ring, SITE, square, write } from "./support/site.ts";
import { expect } from "./support/test.ts";

test.use(DESK);

const HALL = { name: "Hall", footprint: ring(square(SITE, 5)), height: 9 };
const POINTS = ["A", "B", "C"].map((name, i) => ({ name, ...lonLat(beside(SITE, 10 * i, 20)) }));
const namesIn = (page) => page.locator("#design table input").evaluateAll((inputs) => inputs.map(({ value }) => value));

test.beforeEach(async ({ globe, yard, person }) => {
  await globe.open(yard, above(SITE));
  await globe.settle({ buildings: [HALL], points: POINTS });
  await person.press("Proposal");
  await person.find("combobox", "Edit").selectOption("Hall");
});

test("undo takes back a corner while drawing", async ({ globe, page, person }) => {
  await person.type("Height (m)", "20");
  await person.press("Draw a building");
  const corners = square(beside(SITE, 20, 0), 6);
  await person.point(...corners);
  await page.keyboard.press("Control+z");
  await person.press("Done");
  await expect.poll(async () => (await globe.get()).buildings.map(({ footprint }) => footprint.length)).toEqual([4, 3]);
  expect((await globe.get()).buildings[0].height).toBe(20);
});

test("undo takes back a period, a typed height and a name, from inside their fields", async ({
  globe,
  page,
  person,
}) => {
  const summary = async () => {
    const { study, buildings } = await globe.get();
    return [study.from, buildings[0].height, buildings[0].name];
  };
  await person.type("Height (m)", "20");
  await page.keyboard.press("Control+z");
  expect(await summary()).toEqual([null, 9, "Hall"]);
  await page.keyboard.press("Control+y");
  await person.find("combobox", "Period").selectOption("2 h on 21 March (BRE style)");
  await person.find("textbox", "Name").first().press("End");
  await page.keyboard.type(" of Mirrors");
  await person.find("spinbutton", "Height (m)").fill("33");

  for (const left of [
    ["2026-03-21", 20, "Hall of Mirrors"],
    ["2026-03-21", 20, "Hall"],
    [null, 20, "Hall"],
    [null, 9, "Hall"],
  ]) {
    await page.keyboard.press("Control+z");
    expect(await summary()).toEqual(left);
    await expect(person.find("spinbutton", "Height (m)")).toHaveValue(String(left[1]));
  }
});

test("a double click on a bin deletes one point", async ({ globe, page }) => {
  await expect(page.locator("#design tbody td").first()).toHaveText(/\d h/);
  await page.locator("#design table").getByRole("button", { name: "Delete" }).first().dblclick();
  expect((await globe.get()).points).toMatchObject([{ name: "B" }, { name: "C" }]);
});

test("Backspace in a list deletes no building, and on the globe it does", async ({ globe, page, person }) => {
  await person.find("combobox", "Roof").press("Backspace");
  expect((await globe.get()).buildings).toHaveLength(1);
  await page.locator("#globe").press("Backspace");
  expect((await globe.get()).buildings).toHaveLength(0);
});

test("the table follows an undone rename", async ({ page, person }) => {
  await page.locator("#design table input").first().fill("Kitchen");
  await page.keyboard.press("Enter");
  await person.press("Undo");
  await expect.poll(() => namesIn(page)).toEqual(["A", "B", "C"]);
});

test("the table and the selection follow a scene that is opened", async ({ page, person }, info) => {
  await expect.poll(() => namesIn(page)).toEqual(["A", "B", "C"]);
  const points = POINTS.map((point) => ({ ...point, name: point.name.toLowerCase() }));
  const scene = { version: 1, buildings: [{ ...HALL, name: "Barn" }], points };
  await drop(page, write(info, { "scene.json": JSON.stringify(scene) }), MIDDLE);
  await expect.poll(() => namesIn(page)).toEqual(["a", "b", "c"]);
  await expect(person.find("combobox", "Edit")).toHaveValue("");
  await expect(person.find("spinbutton", "Height (m)")).toBeHidden();
  await person.press("Undo");
  await expect(person.find("textbox", "Name").first()).toHaveValue("Hall");
});

test("a name that is being typed outlasts the table's next answer", async ({ globe, page }) => {
  const figure = page.locator("#design tbody td").first();
  await expect(figure).toHaveText(/^1\d h/);
  await page.locator("#design table input").first().press("End");
  await page.keyboard.type("ttic wi");
  await globe.settle({ study: { start: "11:00", end: "12:00" } });
  await expect(figure).toHaveText("1 h");
  await page.keyboard.type("ndow");
  await page.keyboard.press("Enter");
  expect((await globe.get()).points[0].name).toBe("Attic window");
});

test("a point stays on a building that is renamed and moved, and comes back with it", async ({ page, person }) => {
  const roofLat = async () => {
    const row = (await page.evaluate(() => gnomon.table())).points.at(-1);
    return row.after === null ? null : row.lat;
  };
  await person.press("Mark points");
  await person.point({ ...SITE, height: 9 });
  await expect(page.locator("#design table input")).toHaveCount(4);
  await person.press("Done");
  await person.find("textbox", "Name").first().fill("");
  await person.press("Move north");
  const moved = await roofLat();
  expect(moved).toBeCloseTo(beside(SITE, 0, 1).lat, 5);
  await person.find("button", "Delete").first().click();
  expect(await roofLat()).toBeNull();
  await person.press("Undo");
  expect(await roofLat()).toBe(moved);
});
