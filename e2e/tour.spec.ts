import { drop, onEachDevice, test } from "./support/person.ts";
import { DESK, MIDDLE, MP3, namesInside, SITE, write } from "./support/site.ts";
import { expect } from "./support/test.ts";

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

test("the demo's tour plays, but asks before it replaces one's own", async ({ globe, demo, page }) => {
  await page.setViewportSize({ width: 480, height: 400 });
  await globe.open(demo, ORBIT);
  const { camera, time } = await globe.get();
  await globe.settle({ tour: { stops: [{ at: 0, camera, time, caption: "Mine" }] } });
  const tour = page.locator("#views").getByRole("button", { name: "Tour" });
  await tour.click(); // a dialog with no listener is dismissed
  expect((await globe.get()).tour.stops).toMatchObject([{ caption: "Mine" }]);
  page.once("dialog", (dialog) => dialog.accept());
  await tour.click();
  await expect(page.locator("#caption")).toContainText("Haight");
  await expect(page.locator("#caption")).toContainText("a tower of 48 m");
  expect((await globe.get()).proposal).toBe(true);
});

test.describe("on a desk", () => {
  test.use(DESK);
  const stopsAt = (camera, time, ...lons) =>
    lons.map((lon, i) => ({ at: 10 * i, camera: { ...camera, lon }, time, caption: `At ${lon}` }));

  test("the demo's caption and tower go when it is left, and one's own work comes back", async ({
    globe,
    demo,
    page,
    person,
  }) => {
    await page.setViewportSize({ width: 480, height: 400 });
    page.on("dialog", (dialog) => dialog.accept());
    const own = `buildings=[{"footprint":[[0,0],[0,0.001],[0.001,0]],"name":"Mine"}]&lights=[{"lon":0,"lat":0}]`;
    await globe.open(demo, `${ORBIT}&${own}`);
    for (const way of ["Earth", "Close the tour"]) {
      await page.locator("#views").getByRole("button", { name: "Tour" }).click();
      await expect(page.locator("#caption")).toContainText("Haight");
      await person.press(way);
      await expect(page.locator("#caption")).toBeEmpty({ timeout: 5000 });
      const left = { buildings: [{ name: "Mine" }], lights: [{ lon: 0 }], tour: { stops: [] }, proposal: true };
      expect(await globe.get()).toMatchObject(left);
    }
  });

  test("one's own work outlasts a reload during the demo's tour", async ({ globe, demo, page, person }) => {
    await page.setViewportSize({ width: 480, height: 400 });
    page.on("dialog", (dialog) => dialog.accept());
    await globe.open(demo, `${ORBIT}&buildings=[{"footprint":[[0,0],[0,0.001],[0.001,0]],"name":"Mine"}]`);
    const { camera, time } = await globe.get();
    await globe.settle({ tour: { stops: stopsAt(camera, time, 40) } });
    await drop(page, [MP3], { x: 240, y: 100 });
    await expect(person.find("button", "Remove the narration")).toBeVisible();
    await person.press("Close");
    await page.locator("#views").getByRole("button", { name: "Tour" }).click();
    await expect(page.locator("#caption")).toContainText("Haight");
    expect((await globe.get()).buildings).toMatchObject([{ name: "Mine" }, { name: "Invented tower" }]);
    await page.reload();
    await person.press("Close the tour");
    expect(await globe.get()).toMatchObject({ buildings: [{ name: "Mine" }], tour: { stops: [{ caption: "At 40" }] } });
    await person.press("More");
    expect(namesInside(await person.download("Save as a scene file"))).toEqual(["stereo-vbr.mp3"]);
  });

  test("what follows a new moment is done to the same stop", async ({ globe, yard, page, person }) => {
    await globe.open(yard, ORBIT);
    await person.press("Tour");
    for (const caption of ["A a", "B", "C"]) {
      await person.press("Add this view as a stop");
      await expect(page.locator("#tour textarea").last()).toBeFocused();
      await page.keyboard.type(caption);
    }
    const first = page.locator("#tour li").first();
    await first.getByRole("spinbutton").fill("7");
    await first.getByRole("textbox").click();
    await page.keyboard.type("x");
    const stops = async () => (await globe.get()).tour.stops.map(({ at, caption }) => `${at} ${caption}`);
    expect(await stops()).toEqual(["6 B", "7 A ax", "12 C"]);
    await first.getByRole("spinbutton").fill("30");
    await first.getByRole("button", { name: "Delete" }).click();
    expect(await stops()).toEqual(["6 B", "12 C"]);
  });

  test("a broken MP3 replaces no good one, and its notice goes with it", async ({ globe, yard, page, person }) => {
    const junk = { name: "junk.mp3", mimeType: "audio/mpeg", buffer: Buffer.from("not sound") };
    await globe.open(yard, ORBIT);
    await person.press("Tour");
    await person.choose("Choose an MP3", junk);
    await expect(page.locator("#notices")).toContainText("captions alone");
    await person.choose("Choose an MP3", MP3);
    await expect(page.locator("#notices")).not.toContainText("captions alone");
    await person.choose("Choose an MP3", junk);
    await expect(page.locator("#notices")).toContainText("junk.mp3 was not added");
    expect((await globe.get()).tour.narration).toContain("stereo-vbr.mp3");
  });

  test("a new scene's tour starts from its beginning", async ({ globe, yard, page, person }, info) => {
    await globe.open(yard, ORBIT);
    const { camera, time } = await globe.get();
    await globe.settle({ tour: { stops: stopsAt(camera, time, 0, 40) } });
    await person.find("slider", "Time in the tour").fill("14");
    await expect(page.locator("#caption")).toHaveText("At 40");
    const scene = { version: 1, camera, tour: { stops: stopsAt(camera, time, 0, 80) } };
    await drop(page, write(info, { "scene.json": JSON.stringify(scene) }), MIDDLE);
    await expect.poll(async () => (await globe.get()).tour.stops[1].camera.lon).toBe(80);
    await expect(page.locator("#tour-clock")).toHaveText("0:00 / 0:16", { timeout: 5000 });
    await expect(page.locator("#caption")).toBeEmpty();
  });

  test("a stop has the view that was set up, even after scrubbing, and the bar's moment", async ({
    globe,
    yard,
    person,
  }) => {
    await globe.open(yard, ORBIT);
    const { camera, time } = await globe.get();
    await globe.settle({ tour: { stops: stopsAt(camera, time, 0, 40) } });
    await person.press("Tour");
    const slider = person.find("slider", "Time in the tour");
    await slider.fill("15");
    expect((await globe.get()).camera.lon).toBe(40);
    await globe.settle({ camera: { lon: -70 }, time: "2026-03-20T16:00:00Z" });
    await slider.fill("5");
    await person.press("Add this view as a stop");
    await expect.poll(async () => (await globe.get()).tour.stops).toHaveLength(3);
    expect((await globe.get()).tour.stops[1]).toMatchObject({
      at: 5,
      camera: { lon: -70 },
      time: "2026-03-20T16:00:00Z",
    });
  });

  test("in a widget, the wheel leaves a tour playing, and the host hears of each notice", async ({ yard, page }) => {
    const camera = { ...SITE, height: 500, heading: 0, pitch: -90 };
    const tour = JSON.stringify({ stops: [0, 600].map((at) => ({ at, camera, time: "2026-03-20T12:00:00Z" })) });
    await page.route("**/host", (route) =>
      route.fulfill({
        contentType: "text/html",
        body: `<script src="embed.js"></script><gnomon-globe view="mask" tour='${tour}'></gnomon-globe>
          <script>heard = []; document.querySelector("gnomon-globe").addEventListener("error", (e) => heard.push(e.detail.message))</script>`,
      }),
    );
    await page.goto(`${yard}host`);
    const widget = page.frameLocator("iframe");
    await widget.getByRole("button", { name: "Play the tour" }).click();
    await expect(widget.locator("#coarse")).toBeVisible();
    await expect.soft.poll(() => page.evaluate(() => heard)).toEqual([await widget.locator("#coarse").innerText()]);
    await page.mouse.move(400, 150);
    await page.mouse.wheel(0, 100);
    await expect(widget.locator("#gesture")).toContainText("Hold Ctrl");
    await expect(widget.getByRole("button", { name: "Pause" })).toBeVisible({ timeout: 1000 });
  });
});
