import { execFileSync } from "node:child_process";
import { beside, lookingAt } from "./support/geometry.ts";
import { cameraQuery, onEachDevice, test } from "./support/person.ts";
import { expect } from "./support/test.ts";
import { OSLO, PLAIN } from "./support/yard.ts";

const EQUINOX = "view=mask&time=2026-03-20T12:00:00Z";

onEachDevice(() => {
  test("a click on a wall or the ground gives its sun, what takes it away, and its files", async ({
    globe,
    yard,
    page,
    person,
  }) => {
    const [wall, ground] = [beside(OSLO, 0, -10, 100), beside(OSLO, 0, 30, OSLO.height)];
    await globe.open(yard, `${EQUINOX}&${cameraQuery(lookingAt(wall, 200, 0, -20))}`);
    await person.point(wall);
    // At an equinox the sun is south of east and west for twelve hours.
    await expect(page.locator(".headline")).toHaveText(/^(11 h 5\d min|12 h( \d min)?) of sun/);
    await expect(person.find("spinbutton", "Tilt (°)")).toHaveValue("90");
    await expect(person.find("spinbutton", "Facing (°)")).toHaveValue("180");
    await expect(page.locator("#point .chart")).toHaveCount(2);

    await globe.settle({ camera: lookingAt(ground, 200, 180, -60) });
    await person.point(ground);
    await expect(page.locator(".spells .shady", { hasText: "Building" })).toHaveText([
      /^1[01]:\d\d–1[34]:\d\dBuilding of 100 m, \d\d m away$/,
    ]);
    const energy = page.locator("dt:text('Clear-sky energy that day') + dd");
    const level = Number.parseFloat(await energy.textContent());
    await person.type("Tilt (°)", "60");
    await expect.poll(async () => Number.parseFloat(await energy.textContent())).toBeGreaterThan(1.3 * level);

    const report = JSON.parse(await person.download("JSON"));
    expect(report).toMatchObject({ zone: "Europe/Oslo", date: "2026-03-20", energy: { tilt: 60 } });
    expect(report.spells).toHaveLength(2);
    expect(
      String(await person.download("CSV"))
        .trim()
        .split("\n"),
    ).toHaveLength(366);
    const horizon = String(await person.download("PVGIS horizon"))
      .trim()
      .split("\n")
      .map(Number);
    // The mast is 100 m high, and its wall is 20 m to the south.
    expect([horizon.length, horizon[0], horizon[180]]).toEqual([360, expect.closeTo(0, 0), expect.closeTo(78.7, 0)]);
  });
});

test("the page, the command and the endpoint agree, whatever the camera", async ({ globe, demo, page }) => {
  const [lon, lat, date] = [-122.4471, 37.7701, "2026-11-01"];
  const command = JSON.parse(execFileSync("bin/gnomon", ["sun", "--at", `${lon},${lat}`, "--date", date, "--json"]));
  const endpoint = await (await fetch(`${demo}sun?at=${lon},${lat}&date=${date}`)).json();
  expect(command.spells.length).toBeGreaterThan(0);
  expect(endpoint.spells).toEqual(command.spells);
  await globe.open(demo);
  for (const camera of [{}, lookingAt({ lon, lat, height: 90 }, 200, 0, -50)]) {
    await globe.settle({ camera });
    const { spells, energy } = await page.evaluate((question) => gnomon.sun(question), { lon, lat, date });
    expect([spells, energy.shaded]).toEqual([command.spells, expect.closeTo(command.energy.shaded, 3)]);
  }
});

test("ground that is coarse, or fails to load, never passes for full sun", async ({ globe, yard, page }) => {
  await page.setViewportSize({ width: 760, height: 420 });
  await globe.open(yard, `${EQUINOX}&camera=0,0,2e7,0,-90&spot=11.4,47.27`);
  await expect(page.locator("#point .warning")).toContainText([
    /Your data is 1,3\d\d km away/,
    /only the coarse globe/,
  ]);

  globe.expected.push(/status of 502/);
  await page.context().route(/tiles\/elevation\/15/, (route) => route.fulfill({ status: 502 }));
  await globe.settle({ spot: { lon: PLAIN.lon, lat: PLAIN.lat } });
  await expect(page.locator("#point .warning").first()).toContainText(/There is no answer.*502/);
  await expect(page.locator(".headline")).toHaveCount(0);
  await page.context().unrouteAll();
  await page.getByRole("button", { name: "Try again" }).first().click();
  await expect(page.locator(".headline")).toContainText("12 h");
});
