import { expect, test } from "./support/test.ts";

test("without WebGPU the page says so, and what to do", async ({ demo, page }) => {
  for (const disable of [
    () => (GPU.prototype.requestAdapter = async () => null),
    () => delete Navigator.prototype.gpu,
  ]) {
    await page.addInitScript(disable);
    await page.goto(demo);
    await expect(page.getByRole("alert")).toContainText(/no WebGPU.*Use a current/);
  }
});

test("over plain HTTP from another machine the page says so, and what to do", async ({ demo, page }) => {
  await page.goto(demo.replace("127.0.0.1", "elsewhere.test"));
  await expect(page.getByRole("alert")).toContainText(/plain HTTP.*HTTPS proxy/);
});

test("a bad URL parameter is named, as text, and the rest still loads", async ({ globe, demo, page }) => {
  await globe.open(demo, "camera=10,20,2e7,0,-90&fov=wide&shadows.<b>x=1&time=2026-06-21T17:30:00+02:00");
  await expect(page.locator("#notices > button:visible")).toHaveText([/“fov”.*from 1 to 150/, /“shadows.<b>x”/]);
  expect(await globe.get()).toMatchObject({ camera: { lon: 10, lat: 20 }, fov: 60, time: "2026-06-21T17:30:00+02:00" });
  expect((await globe.picture()).colours()).toBeGreaterThan(1000);
});

for (const [fault, reply] of Object.entries({ missing: { status: 404 }, corrupt: { body: "not a tile" } })) {
  test(`a ${fault} tile falls back to its parent until it can be had`, async ({ globe, demo, page }) => {
    globe.expected.push(/status of 404/);
    await page.route(/tiles\/(elevation\/12|imagery\/4)\//, (route) => route.fulfill(reply));
    await globe.open(demo, "view=mask&camera=85.47,28.11,9000,0,-90&sun=250,20");
    await page.addStyleTag({ content: "main > :not(canvas) { opacity: 0 }" });
    const coarse = await globe.picture();
    await expect(page.locator("#missing")).toBeVisible();

    await page.unrouteAll();
    await expect(page.locator("#missing")).toBeHidden({ timeout: 60_000 });
    const fine = await globe.picture();
    const changed = fine.count((x, y) => fine.kind(x, y) !== coarse.kind(x, y));
    expect(changed).toBeGreaterThan(0);
    expect(changed).toBeLessThan(0.05 * 320 * 180);
  });
}
