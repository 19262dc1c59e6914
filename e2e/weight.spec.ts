import { expect, test } from "./support/test.ts";

test("the code sent before the first frame is 1.3 MB at most", async ({ globe, demo, page }) => {
  await globe.open(demo);
  await globe.settle();
  const code = await page.evaluate(() =>
    [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
      .filter(({ name }) => !name.includes("/tiles/"))
      .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
  );
  expect(code.filter(({ name }) => /\.wasm|worker/.test(name))).toHaveLength(1);
  expect(code.reduce((sum, file) => sum + file.encodedBodySize, 0)).toBeLessThanOrEqual(1_300_000);
});
