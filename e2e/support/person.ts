import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { pixelOf } from "./geometry.ts";
import { test as base, expect } from "./test.ts";

export async function drop(page, files, { x, y }) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x, y, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/** Uses the page with a mouse, or on a phone with a finger. */
class Person {
  constructor(globe, touches) {
    Object.assign(this, { globe, page: globe.page, touches });
  }

  find(role, name) {
    return this.page.getByRole(role, { name, exact: true });
  }

  press(name, role = "button") {
    return this.find(role, name)[this.touches ? "tap" : "click"]();
  }

  async type(name, text, role = "spinbutton") {
    await this.find(role, name).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async pixel(place) {
    await this.globe.settle();
    const box = await this.page.locator("#globe").boundingBox();
    const { x, y } = pixelOf((await this.globe.get()).camera, place, box);
    return { x: box.x + x, y: box.y + y };
  }

  async point(...places) {
    for (const place of places) {
      const { x, y } = await this.pixel(place);
      await (this.touches ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    }
  }

  async drag(from, to) {
    const path = [await this.pixel(from), await this.pixel(to)];
    if (this.touches) {
      const input = await this.page.context().newCDPSession(this.page);
      for (const [i, type] of ["touchStart", "touchMove", "touchEnd"].entries()) {
        await input.send("Input.dispatchTouchEvent", { type, touchPoints: path.slice(i, i + 1) });
        await this.page.waitForTimeout(150); // or it would be a fling, which the next tap only stops
      }
      return;
    }
    await this.page.mouse.move(path[0].x, path[0].y);
    await this.page.mouse.down();
    await this.page.mouse.move(path[1].x, path[1].y, { steps: 2 });
    await this.page.mouse.up();
  }

  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await file.path());
  }

  async choose(name, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(name)]);
    await chooser.setFiles(files);
  }

  /** Fails on what axe calls serious, and on a page that is wider than its window. */
  async checkAccess() {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    expect(await this.page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
}

export const test = base.extend({ person: ({ globe, hasTouch }, use) => use(new Person(globe, hasTouch)) });

const DEVICES = {
  desktop: { viewport: { width: 860, height: 540 } },
  phone: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
};

/** Declares some tests once for each size. */
export function onEachDevice(declare) {
  for (const [name, device] of Object.entries(DEVICES)) {
    test.describe(name, () => {
      test.use({ ...device, locale: "en-GB", timezoneId: "Asia/Tokyo", contextOptions: { reducedMotion: "reduce" } });
      declare();
    });
  }
}

export function cameraQuery({ lon, lat, height, heading, pitch }) {
  return `camera=${[lon, lat, height, heading, pitch]}`;
}
