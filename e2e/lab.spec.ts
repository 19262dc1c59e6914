import { beside, lookingAt } from "./support/geometry.ts";
import { expect, test } from "./support/test.ts";
import { BOX } from "./support/yard.ts";

test.use({ viewport: { width: 700, height: 400 } });

const VIEW = { camera: lookingAt(beside(BOX, 0, 15), 40, 180, -60), sun: { azimuth: 180, elevation: 45 } };

test("the lab changes settings, says what it resets or refuses, and shows the cost", async ({ globe, yard, page }) => {
  await globe.open(yard, "controls=menu&view=mask&camera=0,0,2e7,0,-90");
  await globe.settle(VIEW);
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("button", { name: "Shadow lab" }).click();
  const [control, remark] = [
    (name) => page.locator("#lab").getByLabel(name, { exact: true }),
    page.locator("#lab-remark"),
  ];
  const shadows = async () => (await globe.get()).shadows;
  await expect(page.locator("#figures")).toContainText(/Frame time.*\d ms.*Shadow passes.*Shadow memory[1-9]\d* MB/);

  await control("Filter").selectOption("vsm");
  await control("Prefilter").selectOption("sat");
  await control("Slope bias").uncheck();
  await control("Splits").selectOption("distances");
  await control("Splits values").fill("20, 45");
  await control("Splits values").press("Enter");
  expect(await shadows()).toMatchObject({ filter: "vsm", prefilter: "sat", slopeBias: 0, splits: [20, 45] });
  await expect(page).toHaveURL(/shadows\.prefilter=sat&shadows\.slopeBias=0&shadows\.splits=20,45/);

  await control("Faces drawn").selectOption("back");
  await expect(remark).toContainText("vsm needs the receivers in its map");
  await expect(control("Faces drawn")).toHaveValue("auto");
  await control("Map size").fill("7");
  await control("Map size").press("Enter");
  await expect(remark).toContainText("from 256 to 4096");

  await control("Technique").selectOption("raytraced");
  await expect(remark).toContainText("Filter was reset: raytraced has no shadow map");
  await expect(control("Map size")).toBeHidden();
  await control("Soft rays").check();
  expect(await shadows()).toMatchObject({ technique: "raytraced", soft: true, filter: "pcf16", splits: "auto" });

  await control("Technique").selectOption("single");
  await control("View").selectOption("Against ray trace");
  await expect(page.locator("#figures")).toContainText(/Shadow memory16 MBPixels differing0\.\d\d%By over 1 px0\.00%/, {
    timeout: 60_000,
  });
});

test("two settings lie side by side, behind a divider that mouse and keys move", async ({ globe, yard, page }) => {
  await globe.open(yard, "controls=menu&view=mask&camera=0,0,2e7,0,-90");
  await globe.settle(VIEW);
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("button", { name: "Shadow lab" }).click();
  await page.getByLabel("Side by side").check();
  await page.getByLabel("Darkness, right").fill("0.6");
  await page.getByLabel("Darkness, right").press("Enter");
  await page.getByRole("button", { name: "Close" }).click();
  // The shadow is 150 px wide, in the middle.
  const shades = async () => {
    const mask = await globe.picture();
    return [305, 395].map((x) => mask.rgb(x, 250)[0]);
  };
  expect(await shades()).toEqual([0, 102]);

  await page.mouse.move(350, 200);
  await page.mouse.down();
  await page.mouse.move(140, 200, { steps: 2 });
  await page.mouse.up();
  expect(await globe.get()).toMatchObject({ divider: 0.2, camera: VIEW.camera });
  expect(await shades()).toEqual([102, 102]);
  await page.getByRole("slider", { name: "Divider" }).press("End");
  expect(await shades()).toEqual([0, 0]);
});
