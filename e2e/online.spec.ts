import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beside, lookingAt, pixelOf } from "./support/geometry.ts";
import { serve } from "./support/server.ts";
import { FAULTS, Services, TOWNS } from "./support/services.ts";
import { test as base, expect } from "./support/test.ts";

const test = base.extend({
  services: async ({ playwright: _ }, use, info) => {
    const services = await new Services().start();
    services.flags.push("--cache", info.outputPath("cache"));
    await use(services);
    services.stop();
  },
});

const SUN = { azimuth: 180, elevation: 45 };
const over = (town) => ({ camera: lookingAt(beside(town, 0, 40, town.height), 250, 180, -70), sun: SUN });
/** The building's shadow ends 70 m north of its middle. */
const shadowOf = (globe, town) =>
  globe.lightAt(over(town), ...[65, 75].map((northM) => beside(town, 0, northM, town.height)));

async function sun(services, { lon, lat }) {
  const flags = ["sun", "--json", "--at", `${lon},${lat}`, "--time", "2026-06-21T11:20:00Z", ...services.flags];
  const { stdout, stderr } = await promisify(execFile)("bin/gnomon", flags).catch((failure) => failure);
  return stdout ? JSON.parse(stdout) : stderr;
}

test("--online brings terrain, buildings, a base map and search, and no key reaches the browser", async ({
  globe,
  services,
  page,
}) => {
  await page.setViewportSize({ width: 480, height: 480 });
  const server = await serve(services.flags);
  const seen = [];
  page.on("response", (response) => seen.push(response.url()));
  await globe.open(server.url, "view=mask&controls=search");
  await expect(page.locator("#credits")).toContainText(/Mapterhorn.*OpenFreeMap.*OpenMapTiles.*OpenStreetMap/);
  expect(await shadowOf(globe, TOWNS[0])).toEqual(["shaded", "lit"]);
  const picture = await globe.picture({ view: "shaded" });
  const lake = pixelOf(over(TOWNS[0]).camera, beside(TOWNS[0], -60, 30, TOWNS[0].height), picture);
  const [red, , blue] = picture.rgb(lake.x, lake.y);
  expect(blue).toBeGreaterThan(red + 30);

  const search = async (words) => {
    await page.getByRole("combobox", { name: "Search" }).fill(words);
    await page.keyboard.press("Enter");
  };
  await search("nowhere");
  await expect(page.locator("#search-remark")).toHaveText("No such place was found.");
  await search("Au & Co");
  // The list has Aurora in Colorado too, so the geocoder's answer is only the first choice.
  await page.getByRole("option").first().filter({ hasText: "Österreich" }).click();
  await expect(page.getByRole("combobox", { name: "Search" })).toHaveValue("<b>Au</b>, Österreich");
  await globe.settle();
  const { x, y } = pixelOf((await globe.get()).camera, TOWNS[1], picture);
  expect(Math.hypot(x - 240, y - 240)).toBeLessThan(2);

  await globe.settle();
  expect(seen.filter((url) => !url.startsWith(server.url))).toEqual([]);
  expect(await (await fetch(`${server.url}config.json`)).text()).not.toContain("SECRET");
  expect(services.requests.filter(({ agent }) => !agent.startsWith("Gnomon/"))).toEqual([]);
  const urls = services.requests.map(({ url }) => url);
  expect(new Set(urls).size).toBe(urls.length);
  expect(await server.stop()).toBe(0);
});

test("a missing child is its parent, and an empty tile has no buildings", async ({ services }) => {
  expect(await sun(services, TOWNS[0])).toMatchObject({ ground: 320, height: expect.closeTo(370, 2), sunlit: true });
  expect(await sun(services, beside(TOWNS[1], 0, 25))).toMatchObject({ ground: 300, height: 300, sunlit: false });
  expect(await sun(services, { lon: -60, lat: 20 })).toMatchObject({ ground: 300, height: 300, sunlit: true });
});

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`a reply that is ${name} never passes for sunshine, and is not cached`, async ({ services }) => {
    const inShade = beside(TOWNS[1], 0, 25);
    services.fault = (url) => url.includes("/14/") && fault;
    if (name !== "slow") {
      const said = await sun(services, inShade);
      expect(said).toContain("could not be had: 127.0.0.1");
      expect(said).not.toContain("SECRET");
      services.fault = () => undefined;
    }
    expect(await sun(services, inShade)).toMatchObject({ sunlit: false });
  });
}

test("with the services down, a cached place works and the page says what another lacks", async ({
  globe,
  services,
  page,
}) => {
  globe.expected.push(/status of 502/);
  await page.setViewportSize({ width: 480, height: 480 });
  const { camera } = over(TOWNS[0]);
  const query = `view=mask&camera=${Object.values(camera)}&sun=180,45`;
  const first = await serve(services.flags);
  await globe.open(first.url, query);
  await globe.settle();
  await first.stop();

  services.fault = () => FAULTS[500];
  const second = await serve(["--log", "json", ...services.flags]);
  await globe.open(second.url, query);
  expect(await shadowOf(globe, TOWNS[0])).toEqual(["shaded", "lit"]);
  await expect(page.locator("#missing")).toBeHidden();

  await page.evaluate((state) => gnomon.set(state), over(TOWNS[2]));
  await expect(page.locator("#missing")).toContainText(/Some terrain.* did not load/, { timeout: 60_000 });
  await expect(page.locator("#missing")).toBeVisible();
  services.fault = () => undefined;
  await expect(page.locator("#missing")).toBeHidden({ timeout: 120_000 });
  expect(await shadowOf(globe, TOWNS[2])).toEqual(["shaded", "lit"]);

  await second.stop();
  expect(second.log).not.toContain("SECRET");
  expect(JSON.parse(second.log.split("\n")[0])).toMatchObject({
    msg: "upstream failed",
    cause: expect.stringContaining("500"),
  });
});

test("near ground that has only coarse data, the page names --online", async ({ globe, demo, page }) => {
  await globe.open(demo, "camera=11.4,47.3,3e6,0,-90");
  for (const [camera, shown] of [
    [{}, false],
    [{ height: 6000 }, true],
    [{ lon: -122.447, lat: 37.769, height: 600 }, false],
  ]) {
    await globe.settle({ camera });
    await expect(page.getByText("Start Gnomon with --online")).toBeVisible({ visible: shown });
  }
});
