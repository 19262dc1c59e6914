// What other browsers' WebGPU does, brought about in Chromium.

import { beside, lookingAt, pixelOf } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { BOX } from "./support/yard.ts";

const CAMERA = lookingAt(BOX, 90, 0, -90);
const QUERY = `ui=0&time=2026-03-20T15:00:00Z&study.step=60&camera=${Object.values(CAMERA)}`;
const OPEN_GROUND = pixelOf(CAMERA, beside(BOX, 0, -20), { width: 320, height: 180 });

const hoursOnOpenGround = (page) => page.evaluate(({ x, y }) => gnomon.hoursAt(x, y), OPEN_GROUND);

/** As in Safari, there is no onuncapturederror. While window.breaks(label) says so, a draw is invalid. */
function makeDrawsBreakable() {
  delete GPUDevice.prototype.onuncapturederror;
  const { setPipeline } = GPURenderPassEncoder.prototype;
  GPURenderPassEncoder.prototype.setPipeline = function (pipeline) {
    if (window.breaks?.(pipeline.label)) this.setScissorRect(0, 0, 1e6, 1e6);
    setPipeline.call(this, pipeline);
  };
}

test("a GPU error in every frame is told once", async ({ globe, yard, page }) => {
  globe.expected.push(/WebGPU|Scissor|Invalid CommandBuffer/);
  await page.addInitScript(makeDrawsBreakable);
  await globe.open(yard, QUERY);
  await page.evaluate(() => {
    window.breaks = (label) => label === "view_shaded";
  });
  await globe.settle({ fov: 50 });
  const notice = page.getByText("The graphics device reported an error");
  await notice.click();
  for (const fov of [51, 52, 53]) await globe.settle({ fov });
  await expect(notice).toBeHidden();
});

test("a GPU error in one sample ends the map, however late it is told", async ({ globe, yard, page }) => {
  globe.expected.push(/WebGPU|Scissor|Invalid CommandBuffer/);
  await page.addInitScript(makeDrawsBreakable);
  await globe.open(yard, QUERY);
  await page.evaluate(() => {
    const { popErrorScope } = GPUDevice.prototype;
    GPUDevice.prototype.popErrorScope = async function () {
      const error = await popErrorScope.call(this);
      if (error) await new Promise((resume) => setTimeout(resume, 3000));
      return error;
    };
    let samples = 0;
    window.breaks = (label) => label === "view_hours_sample" && ++samples === 12;
    window.maxProgress = 0;
    setInterval(() => {
      window.maxProgress = Math.max(window.maxProgress, gnomon.stats().hours?.progress ?? 0);
    }, 5);
  });
  await globe.settle({ view: "hours" });
  expect(await page.evaluate(() => window.maxProgress)).toBeLessThan(1);
  expect([(await globe.get()).view, (await globe.stats()).hours]).toEqual(["shaded", null]);
  expect(await hoursOnOpenGround(page)).toBeNull();
  await expect(page.getByText("so the map was stopped")).toBeVisible();

  await globe.settle({ view: "hours" });
  expect(await hoursOnOpenGround(page)).toBeCloseTo(12, 0);
});

test("a map that cannot be read back ends", async ({ globe, yard, page }) => {
  globe.expected.push(/WebGPU/);
  await page.addInitScript(() => {
    GPUBuffer.prototype.mapAsync = () => Promise.reject(new DOMException("out of memory", "OperationError"));
  });
  await globe.open(yard, QUERY);
  await globe.settle({ view: "hours" });
  expect((await globe.get()).view).toBe("shaded");
  await expect(page.getByText("so the map was stopped")).toBeVisible();
});

test("a device that is lost as a map is read back starts the map again", async ({ globe, yard, page }) => {
  await page.addInitScript(() => {
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      if (descriptor.usage & GPUBufferUsage.MAP_READ && !window.destroyed) {
        window.destroyed = true;
        queueMicrotask(() => this.destroy());
      }
      return createBuffer.call(this, descriptor);
    };
  });
  await globe.open(yard, QUERY);
  await globe.settle({ view: "hours" });
  expect(await page.evaluate(() => window.destroyed)).toBe(true);
  expect(await hoursOnOpenGround(page)).toBeCloseTo(12, 0);
});

test("under reports on a 100 ms timer, a fast GPU keeps its pixels and has work in hand", async ({
  globe,
  yard,
  page,
}) => {
  await page.addInitScript(() => {
    const waiting = [];
    window.maxWaiting = 0;
    setInterval(() => {
      window.maxWaiting = Math.max(window.maxWaiting, waiting.length);
      for (const resolve of waiting.splice(0)) resolve();
    }, 100);
    // No GPU is faster than one that is given nothing.
    GPUQueue.prototype.submit = () => {};
    GPUQueue.prototype.onSubmittedWorkDone = () => new Promise((resolve) => waiting.push(resolve));
  });
  await globe.open(yard, QUERY);
  await globe.settle();
  const widthsPx = await page.evaluate(async () => {
    const widths = [];
    for (let heading = 1; heading <= 180; heading++) {
      gnomon.set({ camera: { heading } });
      await new Promise(requestAnimationFrame);
      widths.push(document.querySelector("canvas").width);
    }
    return widths;
  });
  expect(widthsPx.filter((widthPx) => widthPx === 320).length).toBeGreaterThan(widthsPx.length / 2);
  expect(await page.evaluate(() => window.maxWaiting)).toBeGreaterThan(3);

  await globe.settle();
  await page.evaluate(() => {
    window.maxWaiting = 0;
  });
  await globe.settle({ view: "hours", study: { step: 10 } });
  expect(await page.evaluate(() => window.maxWaiting)).toBeGreaterThan(3);
});

test("soft rays are cast in several submissions, with no seam between them", async ({ globe, yard, page }) => {
  await page.setViewportSize({ width: 480, height: 270 });
  await globe.open(yard);
  const state = { camera: lookingAt(beside(BOX, 0, 15), 30, 0, -90), sun: { azimuth: 180, elevation: 45 } };
  const hard = await globe.withShadows({ technique: "raytraced" }, state);
  const soft = await globe.withShadows({ technique: "raytraced", soft: true });
  expect(soft.wrongPercent(hard)).toBe(0);
  const submissions = await page.evaluate(() => {
    let count = 0;
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (buffers) {
      count++;
      submit.call(this, buffers);
    };
    gnomon.draw();
    return count;
  });
  expect(submissions).toBeGreaterThanOrEqual((480 * 270 * 32) / 2 ** 20);
});
