import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { pixelOf } from "./geometry.ts";
import { Picture } from "./picture.ts";
import { serve } from "./server.ts";
import { writeYard } from "./yard.ts";

export { expect };

/** Drives a page through window.gnomon. */
export class Globe {
  /** Console errors that the test brings about on purpose. */
  expected = [];
  errors = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && this.errors.push(message.text()));
  }

  async open(url, query = "ui=0&view=mask&camera=0,0,2e7,0,-90") {
    await this.page.goto(`${url}?${query}`);
    await this.page.waitForFunction(() => window.gnomon);
  }

  /** Reloads once the address bar has caught up, which a heading that is new shows. */
  async reload() {
    const heading = Math.round((await this.get()).camera.heading * 1000 + 1) / 1000;
    await this.settle({ camera: { heading } });
    await this.page.waitForURL((url) => url.searchParams.get("camera")?.split(",")[3] === String(heading));
    await this.page.reload();
    await this.page.waitForFunction(() => window.gnomon);
  }

  /** The address's query after a flight to a named view. The page also writes its address on the way. */
  async queryOnArrival() {
    await this.settle();
    const { lon, lat, height, heading, pitch } = (await this.get()).camera;
    await expect(this.page).toHaveURL(
      (url) => url.searchParams.get("camera") === [lon, lat, height, heading, pitch].join(),
    );
    return new URL(this.page.url()).search.slice(1);
  }

  get() {
    return this.page.evaluate(() => gnomon.get());
  }

  stats() {
    return this.page.evaluate(() => gnomon.stats());
  }

  settle(partial = {}) {
    return this.page.evaluate((state) => {
      gnomon.set(state);
      return gnomon.idle();
    }, partial);
  }

  /** The settled picture after a change of state. */
  async picture(partial = {}) {
    await this.settle(partial);
    return new Picture(await this.page.screenshot());
  }

  /** Replaces every shadow setting: those not given go back to what the page opened with. */
  async withShadows(shadows, partial = {}) {
    this.opening ??= (await this.get()).shadows;
    return this.picture({ ...partial, shadows: { ...this.opening, ...shadows } });
  }

  /** What the settled mask says at each of some places. */
  async lightAt(partial, ...places) {
    const mask = await this.picture(partial);
    const { camera } = await this.get();
    return places.map((place) => pixelOf(camera, place, mask)).map(({ x, y }) => mask.kind(x, y));
  }
}

async function withServer(flags, use) {
  const server = await serve(flags);
  await use(server.url);
  server.stop();
}

export const test = base.extend({
  demo: [({ playwright: _ }, use) => withServer([], use), { scope: "worker" }],
  yard: [
    async ({ playwright: _ }, use) => {
      const folder = mkdtempSync(join(tmpdir(), "gnomon-yard-"));
      await withServer(writeYard(folder), use);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  globe: async ({ page }, use) => {
    const globe = new Globe(page);
    await use(globe);
    expect(globe.errors.filter((error) => !globe.expected.some((pattern) => pattern.test(error)))).toEqual([]);
  },
});
