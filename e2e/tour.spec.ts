import { onEachDevice, test } from "./support/person.ts";
import { expect } from "./support/test.ts";

/** Four seconds of tone, with pauses from 1 to 1.5 s and from 2.6 to 3.4 s. */
const MP3 = "internal/narration/testdata/stereo-vbr.mp3";
const ORBIT = "view=mask&camera=0,0,2e7,0,-90&time=2026-03-20T12:00:00Z";

onEachDevice(() => {
  test("a narrated tour is made, played, scrubbed and saved", async ({ globe, yard, page, person }) => {
    await page.addInitScript(() => {
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = function () {
        window.audio = this;
        return play.call(this);
      };
    });
    await globe.open(yard, ORBIT);
    const [slider, caption] = [person.find("slider", "Time in the tour"), page.locator("#caption")];
    const stops = async () => (await globe.get()).tour.stops;
    await person.press("Tour");
    await person.choose("Choose an MP3", MP3);
    await expect.poll(async () => (await page.locator("#wave path").getAttribute("d")).split("V").length).toBe(601);
    await person.press("Add this view as a stop");
    await person.find("textbox", "Caption of stop 1").fill("<b>Greenwich");
    await slider.fill("2.4");
    await globe.settle({ camera: { lon: 90 }, time: "2026-03-20T06:00:00Z" });
    await person.press("Add this view as a stop");
    await person.find("textbox", "Caption of stop 2").fill("Bengal");
    await page.keyboard.press("Tab");
    expect(await stops()).toMatchObject([
      { at: 0, caption: "<b>Greenwich" },
      { at: expect.closeTo(3.25, 0.7), camera: { lon: 90 }, caption: "Bengal" },
    ]);
    await person.checkAccess();

    await slider.fill("0");
    await expect(caption).toHaveText("<b>Greenwich");
    await person.press("Play the tour");
    await expect.poll(async () => Number(await slider.inputValue())).toBeGreaterThan(0.2);
    // If the audio stalls, so does the tour.
    const stalledS = await page.evaluate(() => Object.assign(audio, { playbackRate: 0, currentTime: 1 }).currentTime);
    await page.waitForTimeout(800);
    expect(Number(await slider.inputValue())).toBeCloseTo(stalledS, 1);
    expect(await page.evaluate(() => audio.duration)).toBeCloseTo(4, 0.7);
    await page.evaluate(() => Object.assign(audio, { playbackRate: 1 }));
    await expect(caption).toHaveText("Bengal");
    await person.press("Pause");
    await slider.fill("8");
    expect(await globe.get()).toMatchObject({ camera: { lon: 90 }, time: "2026-03-20T06:00:00Z" });

    const { tour, files } = JSON.parse(await person.download("Save as a scene file"));
    expect([tour.stops, files[tour.narration].length > 20_000]).toEqual([await stops(), true]);
  });

  test("a broken MP3 is named, and the tour plays with its captions", async ({ globe, yard, page, person }) => {
    await globe.open(yard, ORBIT);
    const { camera, time } = await globe.get();
    await globe.settle({ tour: { stops: ["One", "Two"].map((caption, at) => ({ at, camera, time, caption })) } });
    await person.press("Tour");
    await person.choose("Choose an MP3", {
      name: "talk.mp3",
      mimeType: "audio/mpeg",
      buffer: Buffer.from("not sound"),
    });
    await expect(page.locator("#notices")).toContainText(/talk.mp3 cannot be played: .*captions alone/);
    await person.press("Play the tour");
    await expect(page.locator("#caption")).toHaveText("Two");
  });
});

test("the demo's tour plays, but asks before it replaces one's own work", async ({ globe, demo, page }) => {
  await page.setViewportSize({ width: 480, height: 400 });
  await globe.open(demo, `${ORBIT}&buildings=[{"footprint":[[0,0],[0,0.001],[0.001,0]],"name":"Mine"}]`);
  const tour = page.locator("#views").getByRole("button", { name: "Tour" });
  await tour.click(); // a dialog with no listener is dismissed
  expect((await globe.get()).buildings).toMatchObject([{ name: "Mine" }]);
  page.once("dialog", (dialog) => dialog.accept());
  await tour.click();
  await expect(page.locator("#caption")).toContainText("Haight");
  await expect(page.locator("#caption")).toContainText("a tower of 48 m");
  expect((await globe.get()).proposal).toBe(true);
});
