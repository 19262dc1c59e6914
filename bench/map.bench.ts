import { test } from "@playwright/test";
import { judgeHours } from "../e2e/support/oracle.ts";
import { serve } from "../e2e/support/server.ts";
import { BEFORE } from "./scenes.ts";

/** A folder of heights round Innsbruck. Without one, the demo's Langtang stands in. */
const ALPS = process.env.GNOMON_TERRAIN;
const MOUNTAINS = ALPS ? { at: [11.42, 47.29], flags: ["--terrain", ALPS] } : { at: [85.5, 28.13], flags: [] };
const DATE = "2026-10-22";

const VIEWS = [
  ["Haight, near", [-122.4462, 37.769, 240, 0, -45], []],
  ["Haight, far", [-122.447, 37.769, 900, 0, -90], []],
  ["mountains, near", [...MOUNTAINS.at, ALPS ? 4500 : 8500, 0, -60], MOUNTAINS.flags],
  ["mountains, far", [...MOUNTAINS.at, ALPS ? 12000 : 15000, 0, -90], MOUNTAINS.flags],
  ["mountains, very far", [...MOUNTAINS.at, 25000, 0, -90], MOUNTAINS.flags],
];

test.use({ viewport: { width: 480, height: 270 } });

/** The time from opening the page on a new server until its map is complete. */
async function mapSeconds(page, camera, flags, period, binary) {
  const server = await serve(flags, binary);
  const startMs = Date.now();
  await page.goto(`${server.url}?ui=0&view=hours&${period}&camera=${camera}`);
  await page.waitForFunction(() => window.gnomon);
  await page.evaluate(() => gnomon.idle());
  const seconds = (Date.now() - startMs) / 1000;
  await server.stop();
  return seconds;
}

for (const [name, camera, flags] of VIEWS) {
  test(`a day's map of sun hours against plain rays: ${name}`, async ({ page }) => {
    const beforeSeconds = BEFORE && (await mapSeconds(page, camera, flags, `study.from=${DATE}`, BEFORE));
    const seconds = await mapSeconds(page, camera, flags, `study.from=${DATE}`);
    console.log(name, { ...(await judgeHours(page, camera, DATE, 10, ...flags)), seconds, beforeSeconds });
  });

  test(`a year's map of sun hours: ${name}`, async ({ page }) => {
    console.log(name, { seconds: await mapSeconds(page, camera, flags, "study.from=2026-01-01&study.to=2026-12-31") });
  });
}
