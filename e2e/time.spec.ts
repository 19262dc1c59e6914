import { onEachDevice, test } from "./support/person.ts";
import { expect } from "./support/test.ts";

const over = (lon, lat, time) => `view=mask&camera=${lon},${lat},20000,0,-90&time=${time}`;

onEachDevice(() => {
  test("the time bar keeps the place's own clock through changes of daylight saving", async ({
    globe,
    yard,
    page,
    person,
  }) => {
    await globe.open(yard, over(11.4, 47.27, "2026-03-28T23:30:00Z"));
    const [slider, date, time] = [
      person.find("slider", "Time of day"),
      page.getByLabel("Date"),
      async () => (await globe.get()).time,
    ];
    await expect(page.locator("#now")).toHaveText("00:30 Europe/Vienna UTC+01:00");
    await expect(date).toHaveValue("2026-03-29");
    await slider.fill("119");
    await slider.press("ArrowRight");
    await expect(page.locator("#now")).toHaveText("03:00 Europe/Vienna UTC+02:00");
    await slider.press("End");
    expect(await time()).toBe("2026-03-29T23:59:00+02:00");

    await date.fill("2026-10-25");
    for (const [minute, want] of [
      [150, "02:30:00+02:00"],
      [210, "02:30:00+01:00"],
      [1499, "23:59:00+01:00"],
    ]) {
      await slider.fill(String(minute));
      expect(await time()).toBe(`2026-10-25T${want}`);
    }

    await person.press("Seasons and now");
    await person.checkAccess();
    await person.press("June solstice");
    expect(await time()).toBe("2026-06-21T23:59:00+02:00");
    await person.press("Seasons and now");
    await person.press("Now");
    expect(Math.abs(Date.parse(await time()) - Date.now())).toBeLessThan(60_000);
  });

  test("sunrise and sunset are marked, and polar days are said in words", async ({ globe, yard, page }) => {
    // NREL's SPA has 07:21:55 and 16:47:43 for Golden, Colorado.
    await globe.open(yard, over(-105.1786, 39.742476, "2015-01-02T19:00:00Z"));
    await expect(page.locator("#events span")).toHaveText(["Sunrise 07:22", "Sunset 16:48"]);
    await globe.settle({ camera: { lon: 15.6, lat: 78.2 } });
    await expect(page.locator("#events")).toHaveText("Polar night: the sun does not rise");
    await page.getByLabel("Date").fill("2026-06-21");
    await expect(page.locator("#events")).toHaveText("Polar day: the sun does not set");
  });

  test("play sweeps a day or a year, and leaves one entry in the history", async ({ globe, yard, page, person }) => {
    await globe.open(yard, over(11.4, 47.27, "2026-03-20T09:00:00Z"));
    await expect(page.locator("#zone")).toContainText("Vienna");
    const [entries, time] = [await page.evaluate(() => history.length), async () => (await globe.get()).time];
    await person.press("Play the day");
    await expect(page).toHaveURL(/time=2026-03-20T1[1-7]/);
    await person.press("Pause");
    const clock = (await time()).slice(11, 16);
    await person.press("Seasons and now");
    await person.press("Play the year at this time");
    await expect.poll(time).toMatch(new RegExp(`^2026-0[4-9]-..T${clock}:00\\+02:00`));
    await person.press("Pause");
    const stopped = await time();
    await globe.reload();
    expect([await time(), await page.evaluate(() => history.length)]).toEqual([stopped, entries]);
  });
});
