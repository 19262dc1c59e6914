// Work survives reloads, other tabs and later releases, or the page says that it will not.

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { plainSheet } from "./support/gltf.ts";
import { drop, test } from "./support/person.ts";
import { above, blankPicture, DESK, flattenedSheet, MIDDLE, namesInside, SITE, write } from "./support/site.ts";
import { expect, Globe } from "./support/test.ts";

test.use(DESK);

/** Too many for a link. */
const forest = (name) => Array.from({ length: 300 }, (_, i) => ({ name, lon: 1 + i / 1e4, lat: 1 }));
const ORBIT = "view=mask&camera=0,0,2e7,0,-90";

async function reloadNow({ page }, change = () => {}, given = undefined) {
  const loaded = page.waitForEvent("load");
  await page.evaluate(`(${change})(${JSON.stringify(given)}); location.reload()`);
  await loaded;
  await page.waitForFunction(() => window.gnomon);
}

test("an edit survives a reload straight after it, whether or not a link can hold it", async ({ globe, yard }) => {
  await globe.open(yard, ORBIT);
  for (const trees of [[{ name: "Oak", ...SITE }], forest("Ash"), forest("Elm"), []]) {
    await reloadNow(globe, (given) => gnomon.set({ trees: given }), trees);
    expect((await globe.get()).trees).toMatchObject(trees);
    await reloadNow(globe);
    expect((await globe.get()).trees).toMatchObject(trees);
  }
});

test("a caption and a number that are being typed survive a reload", async ({ globe, yard, page, person }) => {
  await globe.open(yard, ORBIT);
  await person.press("Tour");
  await person.press("Add this view as a stop");
  await person.find("textbox", "Caption of stop 1").pressSequentially("Half a thou");
  await page.reload();
  await page.waitForFunction(() => window.gnomon);
  expect((await globe.get()).tour.stops).toMatchObject([{ caption: "Half a thou" }]);

  await person.press("Tour");
  await person.find("spinbutton", "At (s)").fill("7");
  await reloadNow(globe);
  expect((await globe.get()).tour.stops).toMatchObject([{ at: 7 }]);
});

test("a model survives a reload as soon as it shows", async ({ globe, yard, page }, info) => {
  await globe.open(yard, above(SITE));
  await globe.settle();
  const reloaded = page.waitForEvent("load");
  await page.evaluate(() => {
    const watch = () => (gnomon.get().models.length > 0 ? location.reload() : setTimeout(watch));
    watch();
  });
  await drop(page, write(info, plainSheet()), MIDDLE);
  await reloaded;
  await page.waitForFunction(() => window.gnomon);
  await globe.settle();
  expect((await globe.get()).models).toHaveLength(1);
});

test("two tabs on one address keep their own work", async ({ globe, yard, page, context }) => {
  await globe.open(yard, ORBIT);
  await globe.settle({ trees: forest("Ash") });
  await page.waitForURL(/work=/);
  const other = new Globe(await context.newPage());
  await other.open(yard, new URL(page.url()).search.slice(1));
  await other.reload();

  await page.bringToFront();
  await globe.settle({ trees: forest("Elm") });
  await globe.reload();
  await other.page.bringToFront();
  await other.reload();
  expect([(await globe.get()).trees[0].name, (await other.get()).trees[0].name]).toEqual(["Elm", "Ash"]);
});

test("a full store is reported, and leaving asks first", async ({ globe, yard, page, person, context }, info) => {
  await globe.open(yard, above(SITE));
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(yard).origin, quotaSize: 100_000 });
  await globe.settle();
  await drop(page, write(info, { "plan.png": Buffer.concat([blankPicture(), randomBytes(1 << 20)]) }), MIDDLE);
  await expect(page.locator("#notices")).toContainText("This browser could not store the study");

  await person.press("More");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => setTimeout(() => location.reload()));
  await (await asked).dismiss();
  expect(namesInside(await person.download("Save as a scene file"))).toEqual(["plan.png"]);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(yard).origin });
});

test("work that was stored in version 1 opens whole, and saves none of what lay beside it", async ({
  globe,
  yard,
  page,
  person,
}) => {
  await globe.open(yard);
  const state = {
    models: [{ url: "dropped:1/sheet.gltf", ...SITE, height: null, above: 0, heading: 30, scale: 1 }],
    plan: { url: "dropped:2/plan.png", ...SITE, width: 50, heading: 0, opacity: 0.85 },
    points: [{ name: "Window", ...SITE, height: 3, above: 0 }],
    trees: forest("Ash"),
  };
  const dropped = Object.entries({ ...flattenedSheet(), "fees.csv": Buffer.from("fee") });
  const files = [...dropped.map(([name, bytes]) => [`1/${name}`, [...bytes]]), ["2/plan.png", [...blankPicture()]]];
  await page.evaluate(
    async (work) => {
      const opening = indexedDB.open("gnomon");
      opening.onupgradeneeded = () => opening.result.createObjectStore("work");
      await new Promise((onsuccess) => Object.assign(opening, { onsuccess }));
      const asFile = ([path, bytes]) => [path, new File([new Uint8Array(bytes)], path.slice(2))];
      const transaction = opening.result.transaction("work", "readwrite");
      transaction.objectStore("work").put({ version: 1, ...work, files: new Map(work.files.map(asFile)) }, "old");
      await new Promise((oncomplete) => Object.assign(transaction, { oncomplete }));
    },
    { state, files },
  );
  for (const open of [() => globe.open(yard, `${above(SITE)}&work=old`), () => globe.reload()]) {
    await open();
    await globe.settle();
    expect(await globe.get()).toMatchObject(state);
  }
  await person.press("More");
  const names = ["my leaf.png", "plan.png", "sheet.bin", "sheet.gltf"];
  expect(namesInside(await person.download("Save as a scene file"))).toEqual(names);
});

test("the theme and the language are remembered at the plain address", async ({ globe, yard, page, person }) => {
  await globe.open(yard, ORBIT);
  await person.press("More");
  await person.press("Dark");
  await person.press("中文");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await globe.open(yard, ORBIT);
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await globe.open(yard, `${ORBIT}&lang=en&theme=light`);
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("an edit survives a slow reload, in which the old page changes its address too late", async ({
  globe,
  yard,
  page,
}) => {
  await globe.open(yard, ORBIT);
  await page.route(/\/\?/, (route) => setTimeout(() => route.continue(), 1500));
  for (const trees of [forest("Ash"), [{ name: "Oak", ...SITE }]]) {
    await reloadNow(globe, (given) => gnomon.set({ trees: given }), trees);
    expect((await globe.get()).trees).toMatchObject(trees);
  }
});

test("an edit survives a reload that begins just before the page changes its address", async ({
  globe,
  yard,
  page,
}) => {
  await globe.open(yard, ORBIT);
  for (const [fov, trees] of [
    [40, forest("Ash")],
    [50, [{ name: "Oak", ...SITE }]],
  ]) {
    await globe.settle({ fov });
    await page.waitForURL((url) => url.searchParams.get("fov") === String(fov));
    const blocked = new Promise((hold) => page.route("**/block", hold, { times: 1 }));
    await page.evaluate((given) => {
      const { replaceState } = history;
      history.replaceState = (...args) => {
        const request = new XMLHttpRequest();
        request.open("GET", "block", false); // the page hears nothing of the reload until this is answered
        request.send();
        replaceState.apply(history, args);
      };
      gnomon.set({ trees: given });
    }, trees);
    const route = await blocked;
    const reloaded = page.reload();
    await sleep(500);
    await route.fulfill({ body: "" });
    await reloaded;
    await page.waitForFunction(() => window.gnomon);
    expect((await globe.get()).trees).toMatchObject(trees);
  }
});

test("Back and Forward each find their own last edit, with or without a fragment", async ({ globe, yard, page }) => {
  const plantAndGo = async (name, go) => {
    const loaded = page.waitForEvent("load");
    await page.evaluate(`gnomon.set({ trees: ${JSON.stringify(forest(name))} }); ${go}`);
    await loaded;
    await page.waitForFunction(() => window.gnomon);
    return (await globe.get()).trees[0]?.name;
  };
  await globe.open(yard, ORBIT);
  expect(await plantAndGo("Ash", `location.assign("?${ORBIT}&fov=40")`)).toBeUndefined();
  expect(await plantAndGo("Elm", "history.back()")).toBe("Ash");
  expect(await plantAndGo("Oak", "history.forward()")).toBe("Elm");
  await page.evaluate(
    () => new Promise((onhashchange) => Object.assign(window, { onhashchange }).location.assign("#a")),
  );
  expect(await plantAndGo("Yew", "location.reload()")).toBe("Yew");
});
