import { test } from "../e2e/support/test.ts";
import { SCENES, stubWebGpu } from "./scenes.ts";

test.use({ viewport: { width: 1920, height: 1080 } });

/** Runs in the page: wanders over one site after another, and returns the bytes held each second. */
async function fly([sites, seconds]) {
  const [startMs, bytes] = [performance.now(), []];
  for (let atS = 0; atS < seconds; atS = Math.max(0, (await new Promise(requestAnimationFrame)) - startMs) / 1000) {
    const leg = Math.floor(atS / 15);
    const { lon, lat, height, reach } = sites[leg % sites.length];
    const camera = {
      lon: lon + reach * Math.sin(atS / 5),
      lat: lat + (reach / 2) * Math.cos(atS / 7),
      height: height * (1.3 + 0.3 * Math.sin(atS / 3)),
    };
    gnomon.set({
      camera: { ...camera, heading: 9 * atS, pitch: -20 + 10 * Math.sin(atS) },
      sun: { azimuth: 5 * atS, elevation: 18 + 14 * Math.sin(atS / 4) },
    });
    if (bytes.length <= atS) bytes.push(gnomon.stats().bytes);
  }
  return bytes;
}

const SITES = [
  { lon: 85.47, lat: 28.11, height: 5000, reach: 0.2 },
  { lon: -122.447, lat: 37.767, height: 170, reach: 0.012 },
  { lon: 40, lat: 10, height: 1e6, reach: 120 },
];

// A software GPU would take seconds over each frame, and the flight would load little.
// So the frames' commands are encoded but never submitted; uploads and allocations stay.
test.beforeEach(async ({ globe, demo, page }) => {
  await globe.open(demo, "ui=0&camera=0,0,2e7,0,-90");
  await globe.settle({ sun: SCENES[0].state.sun });
  await page.evaluate(stubWebGpu, "submit");
  // Nor is the canvas composited, which the software GPU would also do.
  await page.addStyleTag({ content: "canvas { visibility: hidden }" });
});

test("the longest task while flying into new tiles", async ({ page, browser }) => {
  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  await page.evaluate(fly, [SITES, 45]);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    ({ name, pid, tid, tdur }) =>
      /RunTask$/.test(name) && tdur && mainThreads.some((main) => main.pid === pid && main.tid === tid),
  );
  for (const [clock, field] of [
    ["CPU", "tdur"],
    ["wall", "dur"],
  ]) {
    const ms = tasks.map((task) => task[field] / 1000).sort((a, b) => b - a);
    console.log(
      `${clock} time of ${ms.length} tasks: longest ${ms[0].toFixed(1)} ms, ${ms.filter((value) => value > 16).length} over 16 ms`,
    );
  }
});

test("memory over a ten-minute flight", async ({ page }) => {
  const bytes = await page.evaluate(fly, [SITES, 600]);
  const peaks = Array.from({ length: 10 }, (_, minute) => Math.max(...bytes.slice(60 * minute, 60 * minute + 60)));
  console.log(`peak MB in each minute: ${peaks.map((peak) => Math.round(peak / 2 ** 20)).join(", ")}`);
});
