import { plainSheet } from "./support/gltf.ts";
import { listen, test } from "./support/host.ts";
import { Picture } from "./support/picture.ts";
import { serve } from "./support/server.ts";
import { blankPicture } from "./support/site.ts";
import { expect } from "./support/test.ts";

/** The sun is over the meridian of Greenwich, so the Earth is lit from there and dark from the other side. */
const NOON = 'view="mask" time="2026-03-20T12:00:00Z" camera="0,0,2e7,0,-90"';
const NIGHT_SIDE = { lon: 180, lat: 0, height: 2e7 };
const SHED = {
  name: "Shed",
  footprint: [
    [-40, 30],
    [-40.0001, 30],
    [-40, 30.0001],
  ],
};

/** Opens a page with one element, as `globe` in `box`, whose events go to `heard`. */
async function openElement({ page, host, demo }, attributes = "", before = "") {
  host.pages["/"] = `<script src="${demo}embed.js"></script>
    <style>body { margin: 0 } gnomon-globe { height: 180px }</style>
    <div id="box"><gnomon-globe id="globe" ${NOON} ${attributes}></gnomon-globe></div><div id="other"></div>
    <script>
      var globe = document.getElementById("globe"), heard = { ready: [], error: [] };
      for (const name in heard) globe.addEventListener(name, ({ detail }) => heard[name].push(detail));
      ${before}
    </script>`;
  await page.goto(host.url, { waitUntil: "domcontentloaded" });
  return (name, ...args) => page.evaluate(([name, args]) => globe[name](...args), [name, args]);
}

async function screenshotOf(page) {
  const bytes = await page.evaluate(async () => [...new Uint8Array(await (await globe.screenshot()).arrayBuffer())]);
  return new Picture(Buffer.from(bytes));
}

function summaryOf(picture) {
  return `${picture.width} px, ${picture.kind(0.5 * picture.width, 0.3 * picture.width)} in the ${picture.kind(1, 1)}`;
}

/** Looks above the time bar. A frame that is blank has no sky. */
async function earthOnPage(page) {
  const picture = new Picture(await page.screenshot());
  return picture.kind(20, 30) === "sky" ? picture.kind(160, 30) : "blank";
}

const HIDINGS = {
  "display: none": ["box.style.display = 'none'", "box.style.display = ''"],
  hidden: ["globe.hidden = true", "globe.hidden = false"],
  "no size": ["globe.style.cssText = 'width: 0; height: 0'", "globe.style.cssText = ''"],
  "scrolled away": ["box.style.marginTop = '20000px'", "box.style.marginTop = ''"],
};

for (const [name, [hide, show]] of Object.entries(HIDINGS)) {
  for (const fromStart of [false, true]) {
    const title = `calls end on an element that is unseen (${name})${fromStart ? " from the start" : ""}`;
    test(title, async ({ page, host, demo }) => {
      const call = await openElement({ page, host, demo }, "", fromStart ? hide : "");
      if (!fromStart) await call("idle");
      await page.evaluate(hide);
      await page.waitForTimeout(1000); // for the browser to stop the frame's rendering

      await call("idle");
      await call("flyTo", NIGHT_SIDE);
      expect((await call("get")).camera.height).toBe(2e7);
      expect(await call("hoursAt", 0, 0)).toBeNull();
      const outcome = await screenshotOf(page).then(summaryOf, ({ message }) => message);
      const width = fromStart && name !== "scrolled away" ? 640 : 320;
      expect(outcome).toMatch(`${width} px, shaded in the sky`);

      await page.evaluate(show);
      await expect.poll(() => earthOnPage(page)).toBe("shaded");
      await call("set", { camera: { lon: 0 } });
      await expect.poll(() => earthOnPage(page)).toBe("lit");
      expect((await screenshotOf(page)).width).toBe(320);
      expect(await page.evaluate(() => heard.error)).toEqual([]);
    });
  }
}

test("calls end in a tab that has no animation frames", async ({ page, host, demo }) => {
  // A browser under test treats every tab as the front one.
  await page.addInitScript(() => {
    window.requestAnimationFrame = () => 1;
  });
  const call = await openElement({ page, host, demo });
  await call("idle");
  await call("flyTo", NIGHT_SIDE);
  await call("idle");
  const { frames } = await call("stats");
  await call("set", { camera: { lon: 0 } });
  await expect.poll(async () => (await call("stats")).frames).toBeGreaterThan(frames);
  expect((await screenshotOf(page)).kind(160, 60)).toBe("lit");
});

test.describe("a frame that does not load", () => {
  async function expectFailure(fixtures, src) {
    const { page } = fixtures;
    const call = await openElement(fixtures, `src="${src}"`, "var early = globe.get().catch(String)");
    expect(await page.evaluate(() => early)).toContain("The globe did not load");
    await expect(call("idle")).rejects.toThrow("The globe did not load");
    const message = expect.stringContaining("The globe did not load");
    expect(await page.evaluate(() => heard)).toEqual({ ready: [], error: [{ message, fatal: true }] });
    return call;
  }

  test("is reported for a server that is down, and tried again on insertion", async ({ page, host, demo }) => {
    const gone = await listen(() => {});
    gone.stop();
    const call = await expectFailure({ page, host, demo }, `${gone.url}embed`);
    await page.evaluate((src) => {
      globe.setAttribute("src", src);
      other.append(globe);
    }, `${demo}embed`);
    expect((await call("get")).view).toBe("mask");
  });

  test("is reported for a src that is missing, another page, or no address", async ({ page, host, demo }) => {
    for (const src of [`${demo}nothing`, demo, "http://"]) await expectFailure({ page, host, demo }, src);
  });

  test("is reported where framing is refused, with no call to prompt it", async ({ page, host, demo }) => {
    const server = await serve(["--embed-origin", "http://localhost:1"]);
    await openElement({ page, host, demo }, `src="${server.url}embed"`);
    await expect.poll(() => page.evaluate(() => heard.error)).toMatchObject([{ fatal: true }]);
    await server.stop();
  });

  test("is reported for a server that never answers", async ({ page, host, demo }) => {
    const silent = await listen(() => {});
    await page.clock.install();
    const opening = "var early = globe.get().catch(String)";
    await openElement({ page, host, demo }, `src="${silent.url}embed"`, opening);
    await page.clock.runFor(31_000);
    expect(await page.evaluate(() => early)).toContain("The globe did not load");
    silent.stop();
  });
});

test("a failure ends the calls that are under way", async ({ page, host, demo }) => {
  // Each device is lost before it has drawn.
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    let given = false;
    GPUAdapter.prototype.requestDevice = async function () {
      if (given) throw new Error("no device");
      given = true;
      const device = await requestDevice.call(this);
      device.destroy();
      return device;
    };
  });
  const call = await openElement({ page, host, demo });
  await expect(call("idle")).rejects.toThrow("keeps failing");
  await expect(call("get")).rejects.toThrow("keeps failing");
});

test("out of view, a bad model leaves the good ones", async ({ page, host, demo }) => {
  for (const [name, body] of Object.entries(plainSheet())) host.pages[`/${name}`] = body;
  const call = await openElement({ page, host, demo });
  await call("idle");
  await page.evaluate(HIDINGS["scrolled away"][0]);
  await page.waitForTimeout(1000);
  const good = { url: `${host.url}sheet.gltf`, lon: -40, lat: 30 };
  await call("addModel", good);
  await call("set", { models: [good, { ...good, url: `${host.url}bad.gltf` }] });
  await call("idle");
  expect((await call("get")).models).toMatchObject([good]);
  const message = expect.stringContaining("bad.gltf was not added");
  expect(await page.evaluate(() => heard.error)).toEqual([{ message, fatal: false }]);
});

test("an element that is moved keeps its state, and its calls end", async ({ page, host, demo }) => {
  for (const [name, body] of Object.entries(plainSheet())) host.pages[`/${name}`] = body;
  const call = await openElement({ page, host, demo });
  await call("addModel", { url: `${host.url}sheet.gltf`, lon: -40, lat: 30 });

  // The move comes sooner than any change event, and with two calls unanswered.
  const before = await page.evaluate(async (shed) => {
    await globe.set({ fov: 40, camera: { lon: 180 }, spot: { lon: 1, lat: 2 } });
    const state = await globe.get();
    const calls = [globe.addBuilding(shed), globe.idle()];
    other.append(globe);
    await Promise.all(calls);
    return state;
  }, SHED);
  const moved = await call("get");
  expect(moved).toEqual({ ...before, buildings: [expect.objectContaining(SHED)] });
  await expect.poll(() => earthOnPage(page)).toBe("shaded");

  // What the user does is kept too.
  await page.evaluate(() => {
    window.changed = new Promise((done) => globe.addEventListener("change", done));
  });
  await page.frameLocator("iframe").locator("#globe").press("+");
  await page.evaluate(() => changed);
  const zoomed = await call("get");
  expect(zoomed.camera.height).toBeLessThan(2e7);

  const waiting = await page.evaluate(() => {
    const idle = globe.idle().catch(String);
    globe.remove();
    return idle;
  });
  expect(waiting).toContain("not on the page");
  await expect(call("get")).rejects.toThrow("not on the page");
  const time = "2026-03-20T00:00:00Z";
  await call("setAttribute", "time", time);
  await page.evaluate(() => box.append(globe));
  await expect.poll(() => earthOnPage(page)).toBe("lit");
  expect(await call("get")).toEqual({ ...zoomed, time });

  const restarted = page.waitForRequest(/viewer\.wasm/);
  await page.frame({ url: /embed/ }).evaluate(() => location.reload());
  await restarted;
  expect(await call("get")).toEqual({ ...zoomed, time });
  expect(await page.evaluate(() => [heard.ready.length, heard.error])).toEqual([1, []]);
});

test("a call that reaches a frame as it reloads finds the state restored", async ({ page, host, demo }) => {
  // The element learns of a reload from the frame's load event, which waits for the poster.
  await page.route("**/poster.png", (route) => setTimeout(() => route.fulfill({ body: blankPicture() }), 2000));
  const call = await openElement({ page, host, demo }, 'poster="poster.png"');
  await call("set", { fov: 40 });
  const restarted = page.waitForRequest(/viewer\.wasm/);
  await page.frame({ url: /embed/ }).evaluate(() => location.reload());
  await restarted;
  await call("addBuilding", SHED);
  expect(await call("get")).toMatchObject({ fov: 40, buildings: [{ name: "Shed" }] });
});

test("an element may be called before it is put on the page", async ({ page, host, demo }) => {
  await openElement({ page, host, demo }, "", "globe.remove()");
  const state = await page.evaluate(async () => {
    const made = document.createElement("gnomon-globe");
    const set = made.set({ fov: 40, view: "mask" });
    await new Promise((later) => setTimeout(later, 100));
    box.append(made);
    await set;
    return made.get();
  });
  expect(state.fov).toBe(40);
});
