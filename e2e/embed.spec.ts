import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { plainSheet } from "./support/gltf.ts";
import { test } from "./support/host.ts";
import { onEachDevice } from "./support/person.ts";
import { Picture } from "./support/picture.ts";
import { serve } from "./support/server.ts";
import { expect } from "./support/test.ts";

const ORBIT = "view=mask&camera=0,0,2e7,0,-90";

onEachDevice(() => {
  test("the example's two widgets start in view, rest out of it, and keep apart", async ({ page, host, person }) => {
    const loads = [];
    page.on("request", (request) => request.url().includes("viewer.wasm") && loads.push(request.url()));
    await page.goto(host.url);
    const [street, valley] = [page.locator("#street"), page.locator("#valley")];
    await person.press("Build a tower");
    await street.evaluate((globe) => globe.idle());
    expect(loads).toHaveLength(1);
    await valley.evaluate((globe) => globe.setAttribute("view", "mask"));
    expect(await street.evaluate((globe) => globe.get())).toMatchObject({ fov: 60, buildings: [{ name: "Tower" }] });
    await expect(street.frameLocator("iframe").locator("#clock")).toHaveText("12:00");
    await expect(street.frameLocator("iframe").locator("#navigation")).toBeHidden();

    // Scrolling over a widget moves the page, not the globe.
    const { camera } = await street.evaluate((globe) => globe.get());
    const box = await street.boundingBox();
    const at = { x: box.x + box.width / 2, y: box.y + 100 };
    const input = await page.context().newCDPSession(page);
    const scroll = async (byPx) => {
      if (!person.touches) return page.mouse.move(at.x, at.y).then(() => page.mouse.wheel(0, -byPx));
      for (const share of [0, 0.3, 0.6, 1, 1, 1]) {
        await input.send("Input.dispatchTouchEvent", {
          type: share ? "touchMove" : "touchStart",
          touchPoints: [{ ...at, y: at.y + share * byPx }],
        });
        await page.waitForTimeout(60); // no fling
      }
      await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await scroll(-50);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(20);
    expect((await street.evaluate((globe) => globe.get())).camera).toEqual(camera);
    await page.evaluate(() => scrollTo(0, 0));
    // Until the scrolled page is painted, Chromium may send a press on the iframe to the page around it.
    await page.screenshot();

    await street[person.touches ? "tap" : "click"]({ position: { x: 40, y: 60 } });
    await expect(page.locator("#answer")).toHaveText(/^\d\.\d hours of sun on 2026-12-21/);
    if (person.touches) await scroll(-50);
    else {
      await page.keyboard.down("Control");
      await page.mouse.wheel(0, -100);
      await page.keyboard.up("Control");
    }
    await expect.poll(async () => (await street.evaluate((globe) => globe.get())).camera).not.toEqual(camera);
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await street.evaluate((globe) => globe.idle());
    await valley.scrollIntoViewIfNeeded();
    await expect.poll(() => loads.length).toBe(2);
    const arrived = await valley.evaluate((globe) => globe.get());
    expect(arrived).toMatchObject({ view: "mask", camera: { lon: 85.515 }, buildings: [] });
    const frames = async () => (await street.evaluate((globe) => globe.stats())).frames;
    const resting = await frames();
    await street.evaluate((globe) => globe.setAttribute("time", "2026-12-21T14:00:00-08:00"));
    await valley.evaluate((globe) => globe.idle());
    expect(await frames()).toBe(resting);
    await street.scrollIntoViewIfNeeded();
    await expect.poll(frames).toBeGreaterThan(resting);
  });
});

test("the element's calls and events", async ({ page, host, demo }) => {
  for (const [name, body] of Object.entries(plainSheet())) host.pages[`/${name}`] = body;
  host.pages["/"] =
    `<script src="${demo}embed.js"></script><body style="margin:0"><gnomon-globe style="height:180px" view="mask" shadows.map-size="1024"></gnomon-globe>
    <script>heard = []; globe = document.querySelector("gnomon-globe");
    for (const name of ["ready", "change", "error"]) globe.addEventListener(name, ({ detail }) => heard.push([name, detail]))</script>`;
  await page.goto(host.url);
  const call = (name, ...args) => page.evaluate(([name, args]) => globe[name](...args), [name, args]);
  const place = { lon: -40, lat: 30 };
  await call("flyTo", { ...place, distance: 100 });
  expect(await call("get")).toMatchObject({
    camera: { lon: expect.closeTo(-40, 4), height: expect.closeTo(64.3, 0) },
    shadows: { mapSize: 1024 },
  });
  await expect(call("set", { fov: 0 })).rejects.toThrow("fov must be");

  const url = `${host.url}sheet.gltf`;
  await call("addModel", { url, ...place });
  await call("addBuilding", {
    name: "Shed",
    footprint: [
      [-40, 30],
      [-40.0001, 30],
      [-40, 30.0001],
    ],
  });
  expect(await call("get")).toMatchObject({ models: [{ url }], buildings: [{ name: "Shed" }] });
  await call("removeModel", url);
  await call("removeBuilding", "Shed");
  await expect(call("removeBuilding", "Shed")).rejects.toThrow('nothing has the name "Shed"');
  expect(await call("get")).toMatchObject({ models: [], buildings: [] });

  const bytes = await page.evaluate(async () => [...new Uint8Array(await (await globe.screenshot()).arrayBuffer())]);
  expect(new Picture(Buffer.from(bytes)).width).toBe(320);
  expect((await call("sun", { ...place, date: "2026-03-20" })).sunHours).toBeCloseTo(12.1, 1);
  expect((await call("sunFile", place, "horizon")).trim().split("\n")).toHaveLength(360);
  await expect(call("sun", { lon: 0, lat: 99 })).rejects.toThrow("lat must be");

  await page.evaluate(() => globe.setAttribute("time", "noon"));
  await expect
    .poll(() => page.evaluate(() => [...new Set(heard.map(([name]) => name))]))
    .toEqual(["ready", "change", "error"]);
  expect(gzipSync(await (await fetch(`${demo}embed.js`)).arrayBuffer()).length).toBeLessThanOrEqual(5000);
});

test("messages are checked, and taken only from the parent", async ({ page, host, demo }) => {
  host.pages["/sibling"] = "<p>Another frame";
  host.pages["/"] = `<iframe src="${demo}embed?${ORBIT}"></iframe><iframe src="sibling"></iframe>
    <script>ask = (message) => new Promise((answered) => {
      onmessage = ({ data }) => data.id === message.id && answered(data);
      frames[0].postMessage(message, "${new URL(demo).origin}");
    })</script>`;
  await page.goto(host.url);
  const ask = (message) => page.evaluate((m) => ask(m), message);
  await page
    .frame({ url: /sibling/ })
    .evaluate(() => parent.frames[0].postMessage({ gnomon: 1, id: 9, call: "set", args: [{ fov: 20 }] }, "*"));
  expect(await ask({ gnomon: 1, id: 1, call: "get" })).toMatchObject({ gnomon: 1, id: 1, result: { fov: 60 } });
  for (const [message, error] of [
    [{ gnomon: 2, call: "get" }, /gnomon must be 1/],
    [{ gnomon: 1, call: "constructor" }, /call must be one of/],
    [{ gnomon: 1, call: "set", args: "x" }, /args must be a list/],
    [{ gnomon: 1, call: "flyTo", args: [null] }, /lon is missing/],
    [{ gnomon: 1, call: "hoursAt" }, /must be numbers/],
    [{ gnomon: 1, call: "sun", args: [7] }, /lon is missing/],
  ]) {
    expect((await ask({ ...message, id: "a" })).error).toMatch(error);
  }
});

test("--embed-origin limits who may frame the viewer", async ({ page, host }) => {
  const server = await serve(["--embed-origin", host.url]);
  host.pages["/"] = `<iframe src="${server.url}embed?${ORBIT}"></iframe>`;
  const globe = page.frameLocator("iframe").locator("#globe");
  await page.goto(host.url);
  await expect(globe).toBeVisible();
  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(host.url.replace("localhost", "127.0.0.1"));
  await refused;
  await expect(globe).toHaveCount(0);
  await server.stop();
  await expect(serve(["--embed-origin", "https://a.example; script-src *"])).rejects.toThrow("must be an origin");
});

test("on a plain HTTP page a widget shows its poster, and says why", async ({ page, host, demo }) => {
  host.pages["/poster.jpg"] = readFileSync("docs/langtang.jpg");
  host.pages["/"] = `<script src="${demo}embed.js"></script><gnomon-globe poster="poster.jpg"></gnomon-globe>`;
  await page.goto(host.url.replace("localhost", "elsewhere.test"));
  const widget = page.frameLocator("iframe");
  await expect(widget.getByRole("alert")).toContainText("the page around it came over plain HTTP");
  await expect
    .poll(() => widget.locator("#poster").evaluate((poster) => poster.checkVisibility() && poster.naturalWidth))
    .toBeGreaterThan(0);
  await expect(page.evaluate(() => document.querySelector("gnomon-globe").get())).rejects.toThrow("plain HTTP");
});
