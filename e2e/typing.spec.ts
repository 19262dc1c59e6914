// Fields take ordinary typing, and the search asks where it is not sure.

import { test } from "./support/person.ts";
import { above, DESK, ring, SITE, square } from "./support/site.ts";
import { expect } from "./support/test.ts";

test.use(DESK);

/** Types a date or a time in the order that this browser shows it in, which need not be the page's. */
async function typeInto(field, keys) {
  await field.click({ position: { x: 16, y: 16 } });
  await field.page().keyboard.type(keys, { delay: 30 });
}

test("dates and times are typed key by key", async ({ globe, yard, page, person }) => {
  await globe.open(yard, `${above(SITE)}&study.from=2026-11-11&study.to=2026-12-12&study.start=10:00&study.end=14:00`);
  await person.press("Sun map");
  await page.getByText("Dates, window and threshold").click();
  const field = (label) => page.getByLabel(label, { exact: true });
  await typeInto(field("End"), "1130P");
  await typeInto(field("Start"), "0900A");
  await typeInto(field("To"), "03032027");
  await typeInto(field("From"), "02022027");
  await page.keyboard.press("Enter");
  const { study } = await globe.get();
  expect(study).toMatchObject({ from: "2027-02-02", to: "2027-03-03", start: "09:00" });
  expect(study.end).toMatch(/^(11|23):30$/);
  await expect(page.locator("#notices > button:visible:not(#coarse), #map .problem")).toHaveCount(0);

  await typeInto(field("Date"), "05052028");
  await expect(field("Date")).toHaveValue("2028-05-05");
  expect((await globe.get()).time).toBe("2028-05-05T11:38:00-03:00");
});

test("a refusal names the field's label, and the field goes back to what is set", async ({
  globe,
  yard,
  page,
  person,
}) => {
  await globe.open(yard, `${above(SITE)}&study.start=10:00`);
  await globe.settle({ buildings: [{ name: "Hall", footprint: ring(square(SITE, 5)) }] });
  await person.press("Proposal");
  await page.getByText("Dates, window and threshold").click();
  await page.getByLabel("End", { exact: true }).fill("09:00");
  await expect(page.locator("body")).toContainText("“End” must be after “Start”.");
  await person.find("combobox", "Edit").selectOption("Hall");
  await person.type("Height (m)", "9000");
  await expect(page.locator("body")).toContainText("Height (m) must be a number from 0.1 to 2000.");
  await page.keyboard.press("Tab");
  await expect(person.find("spinbutton", "Height (m)")).toHaveValue("9");
  await expect(page.getByLabel("End", { exact: true })).toHaveValue("00:00");
  await expect(page.locator("body")).not.toContainText(/study\.|buildings\[/);
});

test("Enter flies only to a sure match, and otherwise offers the choices", async ({ globe, yard, page, person }) => {
  await globe.open(yard, above(SITE));
  const { camera } = await globe.get();
  await person.type("Search for a place", "Portland", "combobox");
  await expect(page.locator("#search-remark")).toHaveText("Choose one of these.");
  await expect(page.getByRole("option")).toContainText([/Portland Oregon, United States/, /Portland Maine/]);
  expect((await globe.get()).camera).toEqual(camera);
  await person.type("Search for a place", "Portland, Maine", "combobox");
  await expect.poll(async () => (await globe.get()).camera.lon).toBeCloseTo(-70.26, 0);
});

test("a time zone that cannot be had is said", async ({ globe, yard, page }) => {
  globe.expected.push(/status of 502/);
  await page.route(/\/zone\//, (route) => route.fulfill({ status: 502 }));
  await globe.open(yard, above(SITE));
  await expect(page.locator("#zone")).toContainText("the time zone is unknown");
});
