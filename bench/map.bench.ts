import { test } from "@playwright/test";
import { judgeHours } from "../e2e/support/oracle.ts";
import { serve } from "../e2e/support/server.ts";

/** A folder of heights round Innsbruck. Without one, the demo's Langtang stands in. */
const ALPS = process.env.GNOMON_TERRAIN;
const MOUNTAINS = ALPS ? { at: [11.42, 47.29], flags: ["--terrain", ALPS] } : { at: [85.5, 28.13], flags: [] };

const VIEWS = [
  ["Haight, near", [-122.4462, 37.769, 240, 0, -45], []],
  ["Haight, far", [-122.447, 37.769, 900, 0, -90], []],
  ["mountains, near", [...MOUNTAINS.at, ALPS ? 4500 : 8500, 0, -60], MOUNTAINS.flags],
  ["mountains, far", [...MOUNTAINS.at, ALPS ? 12000 : 15000, 0, -90], MOUNTAINS.flags],
  ["mountains, very far", [...MOUNTAINS.at, 25000, 0, -90], MOUNTAINS.flags],
];

test.use({ viewport: { width: 480, height: 270 } });

for (const [name, camera, flags] of VIEWS) {
  test(`the map of sun hours against plain rays: ${name}`, async ({ page }) => {
    const [server, date] = [await serve(flags), "2026-10-22"];
    const startMs = Date.now();
    await page.goto(`${server.url}?ui=0&view=hours&study.from=${date}&camera=${camera}`);
    await page.waitForFunction(() => window.gnomon);
    await page.evaluate(() => gnomon.idle());
    const seconds = (Date.now() - startMs) / 1000;
    console.log(name, { ...(await judgeHours(page, camera, date, 10, ...flags)), seconds });
    await server.stop();
  });
}
