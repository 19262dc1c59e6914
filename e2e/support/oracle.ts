import { execFileSync } from "node:child_process";
import { Picture } from "./picture.ts";

/** The mask by the float64 ray caster. */
export function rayTrace(camera, sun, { width, height }, ...flags) {
  const options = [`--camera=${camera}`, `--sun=${sun}`, `--size=${width},${height}`, ...flags];
  return new Picture(execFileSync("go", ["run", "./e2e/oracle", ...options]));
}

/**
 * How a finished map of sun hours differs from plain rays at each minute, at a lattice of pixels:
 * the share that is within ten minutes, and the mean difference in minutes.
 */
export async function judgeHours(page, camera, date, everyPx, ...flags) {
  const { width, height } = page.viewportSize();
  const options = [`--camera=${camera}`, `--date=${date}`, `--size=${width},${height}`, `--every=${everyPx}`, ...flags];
  const traced = JSON.parse(execFileSync("go", ["run", "./e2e/oracle", ...options]));
  const mapped = await page.evaluate((pixels) => pixels.map(([x, y]) => gnomon.hoursAt(x + 0.5, y + 0.5)), traced);
  const offMinutes = traced.map(([, , hours], i) => 60 * Math.abs(hours - (mapped[i] ?? 0)));
  return {
    points: traced.length,
    within: offMinutes.filter((off) => off <= 10).length / traced.length,
    meanMinutes: offMinutes.reduce((sum, off) => sum + off) / traced.length,
  };
}
