// Nothing lies over anything else, or is too small or too faint to use.

import { test } from "./support/person.ts";
import { Picture } from "./support/picture.ts";
import { above, DESK, SITE } from "./support/site.ts";
import { expect } from "./support/test.ts";

test.use(DESK);

test("sunset and sunrise stay apart in Reykjavik in June", async ({ globe, yard, page }) => {
  await globe.open(yard, "view=mask&camera=-21.9,64.14,20000,0,-90&time=2026-06-21T12:00:00Z");
  await expect(page.locator("#events span")).toHaveText([/Sunset 00:0\d/, /Sunrise 02:5\d/]);
  for (const width of [860, 360]) {
    await page.setViewportSize({ width, height: 540 });
    const [set, rise] = await Promise.all(
      (await page.locator("#events span").all()).map((label) => label.boundingBox()),
    );
    expect(set.x + set.width).toBeLessThanOrEqual(rise.x + 0.5);
    expect(set.x).toBeGreaterThanOrEqual((await page.locator("#events").boundingBox()).x);
  }
});

test("the focus shows on a yellow button in the dark theme", async ({ globe, yard, page, person }) => {
  await globe.open(yard, `${above(SITE)}&theme=dark`);
  await person.press("Proposal");
  const button = person.find("button", "Draw a building");
  const plain = new Picture(await button.screenshot());
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(button).toBeFocused();
  expect(new Picture(await button.screenshot()).differences(plain, 128)).toBeGreaterThan(2 * plain.width);
});

test("at 640 × 320 a panel has most of the height, and covers no control", async ({ globe, yard, page, person }) => {
  await page.setViewportSize({ width: 640, height: 320 });
  await globe.open(yard, above(SITE));
  await person.press("Proposal");
  const panel = await page.locator("#design .body").boundingBox();
  expect(panel.height).toBeGreaterThan(240);
  for (const id of ["#tools", "#time"]) {
    expect((await page.locator(id).boundingBox()).x).toBeGreaterThanOrEqual(panel.x + panel.width);
  }
  await person.checkAccess();
  await person.press("Seasons and now");
  await expect(person.find("button", "Now")).toBeInViewport({ ratio: 1 });
});

test("a point's name has room", async ({ globe, yard, page, person }) => {
  await globe.open(yard, above(SITE));
  await globe.settle({ points: [{ name: "Kitchen window, first floor", ...SITE }] });
  await person.press("Proposal");
  await expect(page.locator("#design tbody td").first()).toHaveText(/\d h/);
  const name = page.locator("#design table input");
  expect(await name.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});

test("the lab's remarks and refusals are in Chinese", async ({ globe, yard, page, person }) => {
  await globe.open(yard, "view=mask&camera=0,0,2e7,0,-90&lang=zh&shadows.filter=vsm&shadows.cascades=3");
  await person.press("更多");
  await person.press("阴影实验室");
  const control = (name) => page.locator("#lab").getByLabel(name, { exact: true });
  const typeSize = () =>
    control("贴图尺寸")
      .fill("7")
      .then(() => page.keyboard.press("Enter"));
  for (const act of [
    () => control("绘制的面").selectOption("back"),
    typeSize,
    () => control("技术").selectOption("single"),
    () => control("技术").selectOption("raytraced"),
  ]) {
    const before = await page.locator("#lab-remark").textContent();
    await act();
    await expect(page.locator("#lab-remark")).not.toHaveText(before);
    // A technique's or a filter's name is one word.
    expect(await page.locator("#lab-remark").textContent()).not.toMatch(/[a-z] [a-z]|shadows\./);
  }
});

test("visitors are not told how to start the server", async ({ globe, yard, page }) => {
  await globe.open(yard.replace("127.0.0.1", "sun.localhost"), above(SITE));
  await expect(page.locator("#coarse")).toBeVisible();
  expect(await page.locator("#coarse").innerText()).not.toContain("--online");
});
