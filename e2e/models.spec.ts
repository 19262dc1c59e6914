import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beside, lookingAt, pixelOf } from "./support/geometry.ts";
import { dracoSheet, meshoptSheet, plainSheet } from "./support/gltf.ts";
import { rayTrace } from "./support/oracle.ts";
import { drop } from "./support/person.ts";
import { serve } from "./support/server.ts";
import { expect, test } from "./support/test.ts";

const SIZE = { width: 320, height: 240 };
test.use({ viewport: SIZE });

const SPOT = { lon: -40, lat: 20 };
const CAMERA = lookingAt(beside(SPOT, 5, 12), 45, 180, -70);
const SUN = { azimuth: 180, elevation: 45 };
/** The quarters of the sheet's shadow: north-west, north-east, south-west, south-east. */
const QUARTERS = [
  [2.5, 17.5],
  [7.5, 17.5],
  [2.5, 12.5],
  [7.5, 12.5],
].map((offsetM) => beside(SPOT, ...offsetM));
const LEAFY = ["lit", "shaded", "shaded", "shaded"];

async function openWith(globe, url, folders) {
  await globe.page.context().route("**/files/**", (route) => {
    const [folder, name] = decodeURIComponent(route.request().url()).split("/").slice(-2);
    const body = folders[folder]?.[name];
    return route.fulfill(body ? { body } : { status: 404 });
  });
  await globe.open(url);
  await globe.settle({ camera: CAMERA, sun: SUN });
}

const placed = (folder, fields) => ({ url: `files/${folder}/sheet.gltf`, ...SPOT, ...fields });
const kindsAt = (mask, places) =>
  places.map((place) => pixelOf(CAMERA, place, mask)).map(({ x, y }) => mask.kind(x, y));

function write(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, body] of Object.entries(files)) writeFileSync(join(folder, name), body);
  return Object.keys(files).map((name) => join(folder, name));
}

test("a leaf casts its hole under every technique, and does not shade itself", async ({ globe, yard }) => {
  const solid = plainSheet(({ materials }) => delete materials[0].alphaMode);
  await openWith(globe, yard, { leaf: plainSheet(), solid });
  const onTop = [beside(SPOT, 7.5, 7.5, 10), beside(SPOT, 2.5, 2.5, 10)];
  await globe.settle({ models: [placed("leaf"), placed("solid", beside(SPOT, -12, 0))] });
  for (const technique of ["csm", "single", "psm", "lispsm", "logpsm", "sdsm", "volumes", "raytraced"]) {
    const mask = await globe.withShadows({ technique });
    const underSolid = beside(SPOT, -9.5, 17.5);
    expect(kindsAt(mask, [...QUARTERS, underSolid, ...onTop]), technique).toEqual([...LEAFY, "shaded", "lit", "lit"]);
  }
  const picture = await globe.withShadows({}, { view: "shaded" });
  const { x, y } = pixelOf(CAMERA, onTop[0], picture);
  const [red, green, blue] = picture.rgb(x, y);
  expect(green).toBeGreaterThan(2 * Math.max(red, blue));
});

test("a model casts, receives, does both or neither; and only a double-sided one shows from behind", async ({
  globe,
  yard,
}) => {
  const twoSided = plainSheet(({ materials }) => Object.assign(materials[0], { doubleSided: true }));
  await openWith(globe, yard, { leaf: plainSheet(), twoSided });
  // A second sheet lies on the first one's shadow, a metre up.
  const onLower = beside(SPOT, 7.5, 12, 1);
  for (const [upper, lower, want] of [
    ["both", "both", "shaded"],
    ["cast", "receive", "shaded"],
    ["receive", "both", "lit"],
    ["both", "cast", "lit"],
    ["none", "none", "lit"],
  ]) {
    const models = [placed("leaf", { shadows: upper }), placed("leaf", { ...beside(SPOT, 0, 9, -9), shadows: lower })];
    expect(await globe.lightAt({ models }, onLower), `${upper} over ${lower}`).toEqual([want]);
  }
  const camera = { ...beside(SPOT, 7.5, 2.5, 2), heading: 0, pitch: 90 };
  for (const [folder, want] of Object.entries({ leaf: "sky", twoSided: "shaded" })) {
    expect((await globe.picture({ camera, models: [placed(folder)] })).kind(160, 120)).toBe(want);
  }
});

test("Draco and meshopt models are unpacked, each decoder fetched only when needed", async ({
  globe,
  yard,
  context,
}) => {
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url().split("/").pop()));
  await openWith(globe, yard, { plain: plainSheet(), draco: await dracoSheet(), meshopt: await meshoptSheet() });
  for (const [folder, decoders] of Object.entries({
    plain: [],
    draco: ["draco.js"],
    meshopt: ["meshopt_decoder.js"],
  })) {
    fetched.length = 0;
    expect(await globe.lightAt({ models: [placed(folder)] }, ...QUARTERS), folder).toEqual(LEAFY);
    expect(fetched.filter((name) => /^(draco|meshopt).*\.js$/.test(name))).toEqual(decoders);
  }
});

test("a broken or unsupported model is named, and the scene stays as it was", async ({ globe, yard, page }) => {
  globe.expected.push(/404/);
  const [draco, meshopt] = [await dracoSheet(), await meshoptSheet()];
  await openWith(globe, yard, {
    leaf: plainSheet(),
    basis: plainSheet((document) => Object.assign(document, { extensionsRequired: ["KHR_texture_basisu"] })),
    alone: { "sheet.gltf": plainSheet()["sheet.gltf"] },
    draco: { ...draco, "sheet.bin": Buffer.alloc(draco["sheet.bin"].length, 7) },
    meshopt: { ...meshopt, "sheet.bin": Buffer.alloc(meshopt["sheet.bin"].length, 7) },
  });
  const add = (model) => page.evaluate((fields) => gnomon.addModel(fields), model);
  await add(placed("leaf"));
  const [before, state] = [await globe.picture(), await globe.get()];
  for (const [folder, cause] of Object.entries({
    basis: "it requires the extension KHR_texture_basisu",
    alone: "it needs sheet.bin: the server answered 404",
    draco: "its Draco data is broken",
    meshopt: "its meshopt data is broken",
  })) {
    await expect(add(placed(folder))).rejects.toThrow(`sheet.gltf was not added: ${cause}`);
  }
  await expect(add({ url: "a.glb", lon: 0 })).rejects.toThrow("model.lat is missing");
  expect((await globe.picture()).differences(before)).toBe(0);

  await globe.settle({ models: [{ url: "files/x/<b>gone.glb", ...SPOT }] });
  await expect(page.locator("#notices")).toContainText("<b>gone.glb was not added: the server answered 404.");
  expect(await globe.get()).toEqual(state);
});

test("files or a folder dropped on the page stand under the pointer", async ({ globe, yard, page }, info) => {
  await globe.open(yard, "view=mask&controls=design");
  await page.addStyleTag({ content: "main > :not(canvas) { opacity: 0 }" });
  await globe.settle({ camera: CAMERA, sun: SUN });
  const [folder, under] = [info.outputPath("my model"), pixelOf(CAMERA, SPOT, SIZE)];
  const files = write(folder, plainSheet());
  for (const dropped of [files, [folder]]) {
    await globe.settle({ models: [] });
    await drop(page, dropped, under);
    await expect.poll(async () => (await globe.get()).models).toHaveLength(1);
    expect(await globe.lightAt({}, ...QUARTERS)).toEqual(LEAFY);
  }
  await drop(page, [files[0]], under);
  await expect(page.locator("#notices")).toContainText(
    "sheet.gltf was not added: it needs sheet.bin: drop that file with it",
  );
  await drop(page, [files[1]], under);
  await expect(page.locator("#notices")).toContainText("sheet.bin was not added: it must be a scene file");
  expect((await globe.get()).models).toHaveLength(1);

  await page.getByRole("button", { name: "Proposal" }).click();
  await page.getByRole("combobox", { name: "Edit" }).selectOption("sheet.gltf");
  await page.getByRole("combobox", { name: "Shadows" }).selectOption("cast");
  await globe.reload();
  expect((await globe.get()).models).toMatchObject([{ shadows: "cast" }]);
  expect(page.url()).not.toContain("models");
  await page.addStyleTag({ content: "main > :not(canvas) { opacity: 0 }" });
  expect(await globe.lightAt({}, ...QUARTERS)).toEqual(LEAFY);
});

test("a dropped model that is 100 km wide is named and chosen, and its scale settles it", async ({
  globe,
  yard,
  page,
}, info) => {
  await globe.open(yard, "view=mask&controls=design");
  await page.addStyleTag({ content: "main > :not(canvas) { opacity: 0 }" });
  await globe.settle({ camera: CAMERA, sun: SUN });
  const huge = plainSheet(({ nodes }) => Object.assign(nodes[0], { scale: [10_000, 10_000, 10_000] }));
  await drop(page, write(info.outputPath("large"), huge), pixelOf(CAMERA, SPOT, SIZE));
  await expect(page.locator("#notices")).toContainText("sheet.gltf is not shown");
  await page.getByRole("spinbutton", { name: "Scale" }).fill("0.0001");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Proposal" }).click();
  expect(await globe.lightAt({}, ...QUARTERS)).toEqual(LEAFY);
  await expect(page.locator("#notices")).not.toContainText("is not shown");
});

test("a scene file's models are served, and the picture and the command agree on their shadows", async ({
  globe,
}, info) => {
  const models = [
    { url: "sheet.gltf", ...SPOT },
    { url: "sheet.gltf", ...beside(SPOT, 0, 8, -2), heading: 200, scale: 0.7 },
  ];
  const scene = write(info.outputPath(), {
    "scene.json": JSON.stringify({ version: 1, camera: CAMERA, sun: SUN, models }),
    ...plainSheet(),
  })[0];
  const server = await serve(["--scene", scene]);
  await globe.open(server.url, "ui=0&view=mask");
  const mask = await globe.picture();
  server.stop();
  const { lon, lat, height, heading, pitch } = CAMERA;
  expect(kindsAt(mask, QUARTERS)).toEqual(LEAFY);
  expect(
    mask.wrongPercent(rayTrace([lon, lat, height, heading, pitch], "180,45", SIZE, "--scene", scene)),
  ).toBeLessThan(0.05);

  // At noon on the winter solstice the sun is 46.6° up there.
  const sunlit = QUARTERS.map((place) => {
    const flags = ["--at", `${place.lon},${place.lat}`, "--time", "2026-12-21T14:38:00Z", "--scene", scene, "--json"];
    return JSON.parse(execFileSync("bin/gnomon", ["sun", ...flags])).sunlit;
  });
  expect(sunlit).toEqual([true, false, false, false]);
});
