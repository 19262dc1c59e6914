// What is dropped is added or named, and what is saved opens again and holds nothing else.

import { readFileSync, rmSync } from "node:fs";
import { plainSheet } from "./support/gltf.ts";
import { drop, test } from "./support/person.ts";
import { serve } from "./support/server.ts";
import {
  above,
  blankPicture,
  DESK,
  flattenedSheet,
  geoJson,
  inFolder,
  MIDDLE,
  MP3,
  namesInside,
  SITE,
  write,
} from "./support/site.ts";
import { expect, Globe } from "./support/test.ts";

test.use(DESK);

const count = (globe, field) => expect.poll(async () => (await globe.get())[field].length);
const SHEET = ["my leaf.png", "sheet.bin", "sheet.gltf"];

test("a scene with one model added twice opens in a fresh profile, and on a server", async ({
  globe,
  yard,
  page,
  person,
  browser,
}, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const files = write(info, flattenedSheet());
  for (const models of [1, 2]) {
    await drop(page, files, MIDDLE);
    await count(globe, "models").toBe(models);
  }
  await person.press("More");
  const [scene] = write(info, { "saved/scene.json": await person.download("Save as a scene file") });

  const fresh = new Globe(await browser.newPage(DESK));
  await fresh.open(yard, above(SITE));
  await drop(fresh.page, [scene], MIDDLE);
  await count(fresh, "models").toBe(2);
  const server = await serve(["--scene", scene]);
  await fresh.open(server.url, "");
  await fresh.settle();
  expect([(await fresh.get()).models.length, fresh.errors]).toEqual([2, []]);
  await fresh.page.close();
  await server.stop();
});

test("a scene file holds only what its state uses", async ({ globe, yard, page, person }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const others = {
    "note.txt": "private",
    "fees.csv": "client,fee",
    "me.png": blankPicture(),
    "memo.mp3": readFileSync(MP3),
  };
  write(info, inFolder("job", { ...plainSheet(), ...others }));
  await drop(page, [info.outputPath("job")], MIDDLE);
  await count(globe, "models").toBe(1);
  await drop(page, write(info, { "plan.png": blankPicture() }), MIDDLE);
  await expect(person.find("spinbutton", "Opacity")).toBeVisible();
  await drop(page, [MP3], MIDDLE);
  await expect(person.find("button", "Remove the narration")).toBeVisible();
  const whole = await person.download("Save as a scene file");
  expect(namesInside(whole)).toEqual([...SHEET, "plan.png", "stereo-vbr.mp3"].sort());

  // Once opened, all of a scene's files lie in one folder.
  await globe.open(yard, above(SITE));
  await drop(page, write(info, { "scene.json": whole }), MIDDLE);
  await count(globe, "models").toBe(1);
  await globe.settle({ plan: null, tour: { narration: null } });
  await person.press("More");
  expect(namesInside(await person.download("Save as a scene file"))).toEqual(SHEET);
});

test("a file that is deleted after its drop is still saved", async ({ globe, yard, page, person }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const files = write(info, plainSheet());
  await drop(page, files, MIDDLE);
  await count(globe, "models").toBe(1);
  for (const file of files) rmSync(file);
  await person.press("More");
  expect(namesInside(await person.download("Save as a scene file"))).toEqual(SHEET);
});

test("each file of a drop is added or named, as one step", async ({ globe, yard, page }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const files = { ...plainSheet(), "site.geojson": geoJson("Hall", "Annex"), "fees.csv": "", "bad.json": "{" };
  await drop(page, write(info, files), MIDDLE);
  await count(globe, "models").toBe(1);
  expect((await globe.get()).buildings).toMatchObject([{ name: "Hall" }, { name: "Annex" }]);
  await expect(page.locator("#notices > button:visible:not(#coarse)")).toHaveText([
    /^bad.json was not added: not JSON/,
    /^fees.csv was not added/,
  ]);
  await page.keyboard.press("Control+z");
  expect(await globe.get()).toMatchObject({ models: [], buildings: [] });

  await drop(page, write(info, { "a.png": blankPicture(), "b.png": blankPicture() }), MIDDLE);
  await expect(page.locator("#notices")).toContainText("b.png was not added: there can be only one site plan");
  await expect(page.locator("#notices")).not.toContainText("fees.csv");
});

test("a model that is dropped while Before is shown can be seen", async ({ globe, yard, page }, info) => {
  await globe.open(yard, `${above(SITE)}&proposal=false`);
  await globe.settle();
  await drop(page, write(info, plainSheet()), MIDDLE);
  await count(globe, "models").toBe(1);
  expect((await globe.get()).proposal).toBe(true);
});

test("a scene that is dropped with its model's files opens", async ({ globe, yard, page }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const scene = { version: 1, models: [{ url: "trees/sheet.gltf", ...SITE, heading: 30 }], trees: [SITE] };
  await drop(page, write(info, { ...plainSheet(), "scene.json": JSON.stringify(scene) }), MIDDLE);
  await count(globe, "trees").toBe(1);
  await globe.settle();
  expect((await globe.get()).models).toMatchObject([{ heading: 30 }]);
  await expect(page.locator("#notices > button:visible:not(#coarse)")).toHaveCount(0);
});

test("a scene that only lies in a model's folder does not replace the work", async ({ globe, yard, page }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle({ trees: [SITE] });
  write(info, inFolder("job", { ...plainSheet(), "old.json": '{"version": 1}' }));
  await drop(page, [info.outputPath("job")], MIDDLE);
  await count(globe, "models").toBe(1);
  await expect(page.locator("#notices")).toContainText("job/old.json was not added: it would replace your work");
  expect((await globe.get()).trees).toHaveLength(1);
});
