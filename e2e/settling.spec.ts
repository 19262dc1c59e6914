import { setTimeout as sleep } from "node:timers/promises";
import { Picture } from "./support/picture.ts";
import { expect, test } from "./support/test.ts";

const HOME = {
  camera: { lon: -122.4415, lat: 37.7722, height: 230, heading: 228, pitch: -15 },
  time: "2026-10-22T09:10:00-07:00",
};
const HOME_QUERY = `ui=0&camera=${Object.values(HOME.camera)}&time=${HOME.time}`;

async function coldLoad(globe, demo) {
  await globe.open(demo, HOME_QUERY);
  const cold = await globe.picture();
  expect(cold.colours()).toBeGreaterThan(1000);
  return cold;
}

test("flying away and back over slow tiles settles on the frame of a cold load", async ({ globe, demo, page }) => {
  const cold = await coldLoad(globe, demo);
  let requests = 0;
  await page.route("**/tiles/**", async (route) => {
    await sleep((requests++ * 37) % 150);
    await route.continue();
  });
  await globe.open(demo, HOME_QUERY);
  for (const camera of [{ height: 90, lon: -122.45 }, { lon: 85.5, lat: 28.1, height: 9000 }, { height: 1e7 }]) {
    const before = requests;
    await page.evaluate((state) => gnomon.set(state), { camera });
    await expect.poll(async () => requests > before + 4 || (await globe.stats()).tilesLoading === 0).toBe(true);
  }
  expect((await globe.picture(HOME)).differences(cold)).toBe(0);
});

test("time A, B, A gives the first frame again", async ({ globe, demo }) => {
  const cold = await coldLoad(globe, demo);
  expect((await globe.picture({ time: "2026-10-22T17:40:00-07:00" })).differences(cold, 10)).toBeGreaterThan(20_000);
  expect((await globe.picture({ time: HOME.time })).differences(cold)).toBe(0);
});

test("a resize from 4:1 to 1:2 settles on the frame of a cold load", async ({ globe, demo, page }) => {
  await page.setViewportSize({ width: 160, height: 320 });
  const cold = await coldLoad(globe, demo);
  await page.setViewportSize({ width: 640, height: 160 });
  await coldLoad(globe, demo);
  await page.setViewportSize({ width: 160, height: 320 });
  expect((await globe.picture()).differences(cold)).toBe(0);
});

test("a frame from draw() in mid-motion equals the still frame at that pose", async ({ globe, demo, page }) => {
  const still = await coldLoad(globe, demo);
  const dataUrl = await page.evaluate(({ camera }) => {
    for (let stepsLeft = 5; stepsLeft >= 0; stepsLeft--) {
      gnomon.set({ camera: { heading: camera.heading + 9 * stepsLeft, height: camera.height + 30 * stepsLeft } });
      gnomon.draw();
    }
    return document.querySelector("canvas").toDataURL();
  }, HOME);
  expect(new Picture(Buffer.from(dataUrl.split(",")[1], "base64")).differences(still)).toBe(0);
});

test("a still view draws nothing and schedules nothing", async ({ globe, demo, page }) => {
  await coldLoad(globe, demo);
  await expect(page).toHaveURL(/\?camera=/);
  const { frames } = await globe.stats();
  await page.evaluate(() => {
    window.scheduled = 0;
    for (const [owner, name] of [
      [window, "requestAnimationFrame"],
      [window, "setTimeout"],
      [MessagePort.prototype, "postMessage"],
    ]) {
      const original = owner[name];
      owner[name] = function (...args) {
        window.scheduled++;
        return original.apply(this, args);
      };
    }
  });
  await page.mouse.move(100, 100);
  await sleep(1500);
  expect(await page.evaluate(() => window.scheduled)).toBe(0);
  await globe.settle(HOME);
  expect((await globe.stats()).frames).toBe(frames);
});

test("a lost device is replaced, with the view kept", async ({ globe, demo, page }) => {
  await page.addInitScript(() => {
    const { configure } = GPUCanvasContext.prototype;
    GPUCanvasContext.prototype.configure = function (options) {
      window.devices = [...(window.devices ?? []), options.device];
      configure.call(this, options);
    };
  });
  const before = await coldLoad(globe, demo);
  await page.evaluate(() => {
    devices[0].destroy();
    return devices[0].lost.then(() => {});
  });
  expect((await globe.picture()).differences(before)).toBe(0);
  expect(await page.evaluate(() => devices.length)).toBe(2);
});

test("a frame that keeps the G-buffer or the shadows equals a cold load", async ({ globe, demo }) => {
  const cold = await coldLoad(globe, demo);
  const kept = async (change) => {
    await globe.open(demo, HOME_QUERY);
    await globe.settle(change);
    const picture = await globe.picture(HOME);
    return { ...(await globe.stats()).passMs, differences: picture.differences(cold) };
  };
  expect(await kept({ camera: { heading: 227.8 } })).toMatchObject({ shadows: 0, differences: 0 });
  expect(await kept({ time: "2026-10-22T09:12:00-07:00" })).toMatchObject({ gBuffer: 0, differences: 0 });
});
