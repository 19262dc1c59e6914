import { beside, lookingAt, offset } from "./support/geometry.ts";
import { cameraQuery, onEachDevice, test } from "./support/person.ts";
import { Picture } from "./support/picture.ts";
import { expect } from "./support/test.ts";
import { BOX, OSLO } from "./support/yard.ts";

const TIME = "time=2026-06-21T14:00:00Z";

async function expectInTheMiddle(person, place) {
  const [{ x, y }, { width, height }] = [await person.pixel(place), person.page.viewportSize()];
  expect(Math.hypot(x - width / 2, y - height / 2)).toBeLessThan(5);
}

onEachDevice(() => {
  test("a place is found by name or by coordinates, at the same time of day", async ({ globe, yard, page, person }) => {
    await globe.open(yard, `view=mask&camera=11.4,47.27,20000,0,-90&${TIME}`);
    await expect(page.locator("#clock")).toHaveText("16:00");
    const words = person.find("combobox", "Search for a place");
    await words.fill("SAO paulo");
    await expect(page.getByRole("option").first()).toHaveText("São Paulo Brazil");
    await person.checkAccess();
    await words.press("ArrowDown");
    await words.press("Enter");
    await expect(page.locator("#now")).toHaveText("16:00 America/Sao Paulo UTC−03:00");

    await words.fill("59.91, 10.75");
    await words.press("Enter");
    await expect(page.getByRole("option")).toHaveText([
      /59.91000° N, 10.75000° E latitude first/,
      /10.75000° N, 59.91000° E/,
    ]);
    await person.press("59.91000° N, 10.75000° E latitude first", "option");
    await expectInTheMiddle(person, OSLO);
    await expect(page.locator("#height")).toHaveText("Ground 50 m");

    await person.type("Search for a place", `30°0'0"N 40°0'0"W`, "combobox");
    await expectInTheMiddle(person, BOX);
    await person.type("Search for a place", "Xyzzy", "combobox");
    await expect(page.locator("#search-remark")).toHaveText("No such place was found.");
  });

  test("my location, the compass and the scale", async ({ globe, yard, page, person, context }) => {
    const home = beside(OSLO, 60, 0, OSLO.height);
    await context.grantPermissions(["geolocation"]);
    await context.setGeolocation({ longitude: home.lon, latitude: home.lat });
    await globe.open(yard, `view=mask&${cameraQuery(lookingAt(BOX, 300, 70, -50))}&${TIME}`);
    await globe.settle();
    await person.press("Face north");
    await expectInTheMiddle(person, BOX);
    expect((await globe.get()).camera.heading).toBe(0);

    const lengthM = Number.parseFloat(await page.locator("#scale").textContent());
    const [from, to] = [await person.pixel(BOX), await person.pixel(beside(BOX, lengthM, 0))];
    expect((await page.locator("#scale").boundingBox()).width).toBeCloseTo(to.x - from.x, 0);

    await person.press("My location");
    await expect.poll(async () => (await globe.get()).spot).toMatchObject({ lon: home.lon });
    await expectInTheMiddle(person, home);
  });

  test("the sun's path is drawn over a spot and casts nothing, and one can stand there", async ({
    globe,
    yard,
    page,
    person,
  }) => {
    const spot = beside(BOX, 0, -12);
    await globe.open(yard, `${cameraQuery(lookingAt(spot, 150, 0, -50))}&${TIME}`);
    const globeAlone = async () => {
      await globe.settle();
      return new Picture(
        await page.screenshot({ style: "main > :not(#globe) { opacity: 0 } #globe { translate: none }" }),
      );
    };
    const plain = await globeAlone();
    await person.point(spot);
    await expect(page.locator("#sketch")).toBeVisible();
    expect((await globeAlone()).differences(plain)).toBe(0);

    await person.press("Stand here");
    await expect.poll(async () => (await globe.get()).camera.height).toBeCloseTo(1.7, 1);
    expect(Math.hypot(...offset(spot, (await globe.get()).camera).slice(0, 2))).toBeLessThan(0.5);
  });

  test("Share gives a link that restores the view, a snippet, and a captioned picture", async ({
    globe,
    yard,
    page,
    person,
    context,
  }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await globe.open(
      yard,
      `camera=-40,29.999,90,10,-40&${TIME}&trees=[{"lon":-40.0002,"lat":30,"name":"<i>Oak %26 co"}]`,
    );
    const state = await globe.get();
    await person.press("Share");
    await person.checkAccess();
    await person.press("Search", "checkbox");
    expect(await person.find("textbox", "To embed in a page").inputValue()).toMatch(
      /^<iframe src="http:[^"<]+\/embed\?camera=[^"<]+controls=time,navigation,search,tour" .*allow="fullscreen; geolocation; clipboard-write"/,
    );
    const [picture, size] = [new Picture(await person.download("Save a picture")), page.viewportSize()];
    expect(picture.width).toBe(size.width);
    expect(picture.colours()).toBeGreaterThan(200);
    const lettered = picture.count((x, y) => y > size.height && picture.rgb(x, y)[0] > 180);
    expect(lettered).toBeGreaterThan(500);

    await person.press("Copy the link");
    await expect(page.getByRole("dialog")).toContainText("Copied");
    await globe.open(yard, new URL(await page.evaluate(() => navigator.clipboard.readText())).search.slice(1));
    expect(await globe.get()).toEqual(state);
  });

  test("every panel passes axe in both themes, and speaks Chinese", async ({ globe, yard, page, person }) => {
    await globe.open(yard, `view=mask&${cameraQuery(lookingAt(BOX, 150, 0, -50))}&${TIME}&spot=-40,29.9998&theme=dark`);
    await expect(page.locator("#point .chart").first()).toBeVisible();
    await person.checkAccess();
    for (const name of ["Sun map", "Proposal", "Tour", "More", "Shadow lab", "More"]) {
      await person.press(name);
      await person.checkAccess();
    }
    await person.press("Light");
    await expect(page).toHaveURL(/theme=light/);
    await person.press("中文");
    await expect(page.locator("#point .chart").first()).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
    for (const name of ["", "日照图", "方案", "导览", "更多"]) {
      if (name) await person.press(name);
      await person.checkAccess();
      const words = await page.locator("#top, .panel:visible, #time").allInnerTexts();
      const prose = words.join("\n").replace(/^gnomon sun .*/m, "");
      expect(prose.match(/\b[A-Z]?[a-z]{3,}\b/g) ?? []).toEqual(name === "更多" ? ["English", "Shift"] : []);
    }
  });
});

test.describe("with a keyboard alone", () => {
  test.use({ viewport: { width: 760, height: 420 } });

  test("one flies to a place, asks for its sun, and draws a building", async ({ globe, yard, page }) => {
    await globe.open(yard, `view=mask&${cameraQuery(lookingAt(beside(BOX, 5000, 0), 300, 0, -40))}&${TIME}`);
    await globe.settle();
    const { keyboard } = page;
    const tabTo = async (target, key = "Tab") => {
      for (let i = 0; i < 40 && !(await target.evaluate((e) => e === document.activeElement)); i++)
        await keyboard.press(key);
      await expect(target).toBeFocused();
    };
    await tabTo(page.locator("#words"));
    await keyboard.type("30N 40W");
    const heights = page.evaluate(async () => {
      const seen = [];
      while (gnomon.get().camera.lon > -39.9999)
        seen.push(await new Promise(requestAnimationFrame).then(() => gnomon.get().camera.height));
      return seen;
    });
    await keyboard.press("Enter");
    // The flight climbs on its way.
    expect(Math.max(...(await heights))).toBeGreaterThan(1000);
    await globe.settle();
    await keyboard.press("Enter");
    await expect(page.locator(".headline")).toContainText(/\d h.*of sun/);

    await tabTo(page.getByRole("button", { name: "Proposal" }));
    await keyboard.press("Enter");
    await tabTo(page.getByRole("button", { name: "Draw a building" }));
    await keyboard.press("Enter");
    await tabTo(page.locator("#globe"), "Shift+Tab");
    for (const arrow of ["ArrowLeft", "ArrowLeft", "ArrowUp"]) {
      await keyboard.press(arrow);
      await keyboard.press(arrow);
      await globe.settle();
      await keyboard.press("Enter");
    }
    await tabTo(page.getByRole("button", { name: "Done" }));
    await keyboard.press("Enter");
    await expect.poll(async () => (await globe.get()).buildings).toHaveLength(1);
    await keyboard.press("Control+z");
    expect((await globe.get()).buildings).toEqual([]);
  });
});

test("progress shows from the first byte until the tiles have settled", async ({ globe, demo, page }) => {
  const gates = {};
  for (const [name, pattern] of Object.entries({ viewer: /viewer\.wasm/, tiles: /tiles\/elevation\/[5-9]/ })) {
    const opened = new Promise((open) => Object.assign(gates, { [name]: open }));
    await page.route(pattern, (route) => opened.then(() => route.continue()));
  }
  await page.goto(`${demo}?view=mask`, { waitUntil: "domcontentloaded" });
  const bar = page.getByRole("progressbar", { name: "Loading" });
  await expect(bar).toHaveCSS("opacity", "1");
  gates.viewer();
  await expect(bar).toHaveAttribute("aria-valuenow", /^[5-9]\d$/);
  await page.waitForFunction(() => window.gnomon);
  await expect(bar).toHaveCSS("opacity", "1");
  gates.tiles();
  await globe.settle();
  await expect(bar).toHaveCSS("opacity", "0");
});
