import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import { Picture } from "./picture.ts";
import { test as base, expect, Globe } from "./test.ts";

const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = ["firefox-esr", "firefox"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** Firefox from $FIREFOX or the PATH, if there is one. */
export const firefoxPath = process.env.FIREFOX || onPath;

export const SIZE = { width: 320, height: 180 };

class FirefoxGlobe extends Globe {
  constructor(page) {
    super(page);
    page.on("console", (message) => message.type() === "warn" && this.errors.push(message.text()));
  }

  async open(url, query) {
    await this.page.goto(`${url}healthz`);
    const hasGpu = await this.page.evaluate(async () => Boolean(await navigator.gpu?.requestAdapter()));
    expect(hasGpu, "Firefox has WebGPU; without a GPU it needs mesa-vulkan-drivers").toBe(true);
    await super.open(url, query);
  }

  async picture(partial = {}) {
    await this.settle(partial);
    return new Picture(Buffer.from(await this.page.screenshot()));
  }
}

/** Its globe is in Firefox, which Playwright cannot drive unless it has patched it. A GPU error fails the test. */
export const test = base.extend({
  firefox: [
    async ({ playwright: _ }, use) => {
      const browser = await puppeteer.launch({
        browser: "firefox",
        executablePath: firefoxPath,
        extraPrefsFirefox: {
          "dom.webgpu.enabled": true,
          "gfx.webgpu.ignore-blocklist": true,
          "network.dns.disabled": true,
        },
      });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  globe: async ({ firefox }, use) => {
    const page = await firefox.newPage();
    await page.setViewport(SIZE);
    const globe = new FirefoxGlobe(page);
    await use(globe);
    await page.close();
    expect(globe.errors).toEqual([]);
  },
});
