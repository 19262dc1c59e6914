import type { App } from "../app";
import { button, Fields, facts, grid, note, row, section, table } from "../controls/fields";
import type { Point } from "../core";
import * as format from "../format";
import { create, hideNotice, isCancelled, reasonOf, saveFile, showError, showNotice, smoothly } from "../page";
import type { Spot } from "../state";
import { t } from "../words";
import { answer, caveats } from "./answer";
import { obstacles } from "./caster";
import { skyChart, yearChart } from "./charts";
import { markPoint, positionOf } from "./points";
import type { Blocker, Report, Totals, Year } from "./results";

const EYE_M = 1.7;

let spotNotice = "";

/** Shows a notice that lasts until the next click. */
function showSpotNotice(message: string): void {
  hideNotice(spotNotice);
  spotNotice = message;
  showNotice(message);
}

function showNoAnswer(error: unknown): void {
  if (!isCancelled(error)) showSpotNotice(t("There is no answer: {reason}.", { reason: reasonOf(error) }));
}

export function connectPoint(app: App): void {
  let latest: Point;
  app.clicks.point = async (point) => {
    latest = point;
    if (!app.core.groundAt(...point) && app.core.get().camera.height > 1e4) return;
    hideNotice(spotNotice);
    app.open("point");
    const picked = await app.caster.pick(point).catch(showNoAnswer);
    if (!picked || point !== latest) return;
    const leans = picked.surface !== "ground" && picked.tilt > 1;
    const [tilt, azimuth] = leans ? [Math.round(picked.tilt), Math.round(picked.azimuth)] : [0, null];
    app.set({ spot: { ...positionOf(picked), tilt, azimuth } });
  };
  if (app.state.spot) app.panel = "point";
}

function blockerName({ kind, name, height, distance, guessed }: Blocker): string {
  const values = { name, height: format.length(height), distance: format.length(distance) };
  if (kind === "terrain") return t("Terrain, {distance} away", values);
  if (kind !== "building") return name ? format.fileName(name) : kind === "tree" ? t("Tree") : t("Building");
  if (distance < 0.5) return t("This building");
  return t("Building of {height}, {distance} away", values) + (guessed ? t(" (height guessed)") : "");
}

function energyFacts(title: string, { energy }: Totals): HTMLElement {
  return facts(
    [title, `${format.number(energy.shaded, energy.shaded < 20 ? 2 : 0)} kWh/m²`],
    [t("Lost to shade"), format.percent(energy.lost)],
  );
}

function showDay(report: Report): Node[] {
  const spells = [
    ...report.spells.map((spell) => ({ ...spell, text: t("Sun"), className: "sunny" })),
    ...report.shades.map((shade) => ({ ...shade, text: blockerName(shade.blocker), className: "shady" })),
  ].sort((a, b) => Date.parse(a.from) - Date.parse(b.from));
  const lines = spells.map(({ from, to, text, className }) =>
    create("li", { className }, create("time", {}, `${format.clock(from)}–${format.clock(to)}`), text),
  );
  const headline = create(
    "p",
    { className: "headline", role: "status" },
    create("b", {}, format.duration(report.sunHours)),
    " ",
    t("of sun"),
  );
  const { firstSun, lastSun } = report;
  return [
    headline,
    note(
      t("On {date}, out of {daylight} of daylight.", {
        date: format.date(report.date),
        daylight: format.duration(report.possibleHours),
      }),
    ),
    ...caveats(report.data).slice(0, -1),
    ...(firstSun && lastSun
      ? [facts([t("First sun"), format.clock(firstSun)], [t("Last sun"), format.clock(lastSun)])]
      : []),
    create("ul", { className: "spells" }, ...lines),
  ];
}

function showYear(year: Year): Node[] {
  const key = [t("Sun"), t("Shade"), t("Night")].map((name, i) =>
    create("span", { className: ["sunny", "shady", "dark"][i] ?? "" }, name),
  );
  const months = [
    ...year.months.map((month, i): [string, Totals] => [format.month(i, "short"), month]),
    [String(year.year), year] as const,
  ];
  return [
    yearChart(year),
    create("p", { className: "chart-key" }, ...key),
    skyChart(year),
    table(
      [t("Month"), t("Sun hours"), t("Of daylight"), "kWh/m²"],
      months.map(([name, { sunHours, possibleHours, energy }]) => [
        name,
        format.number(sunHours),
        possibleHours > 0 ? format.percent(sunHours / possibleHours) : "–",
        format.number(energy.shaded),
      ]),
    ),
    energyFacts(t("Clear-sky energy in the year"), year),
  ];
}

async function standAt(app: App, spot: Spot): Promise<void> {
  const { lon, lat, height, azimuth } = (await app.caster.point(spot)).report;
  // At a wall, this is the view from a window in it.
  const eye =
    spot.tilt > 60 ? { height, heading: spot.azimuth ?? azimuth } : { height: height + EYE_M, heading: azimuth };
  app.core.flyTo({ lon, lat, ...eye, pitch: 12 }, smoothly());
}

async function saveHorizon(app: App, spot: Spot): Promise<void> {
  const { file, difference } = await app.caster.horizon(spot);
  saveFile("gnomon-horizon.txt", new Blob([file]));
  if (!difference) return;
  const { date, year, maxDay } = difference;
  showSpotNotice(
    t(
      "A horizon file cannot show a roof, bridge or crown with sky beneath it, so it has the nearest skyline instead. That gives {day} of sun on this date, where there are {trueDay}, and {year} h in the year, where there are {trueYear}. The largest difference on a day is {max}.",
      {
        day: format.duration(date.skyline),
        trueDay: format.duration(date.true),
        year: format.number(year.skyline),
        trueYear: format.number(year.true),
        max: format.duration(maxDay),
      },
    ),
  );
}

export function pointPanel(app: App): Node[] {
  const fields = new Fields(app);
  const spot = () => app.state.spot as Spot;
  const given = (date: string) =>
    app.panel === "point" && app.state.spot && [app.state.spot, date, obstacles(app.state)];
  const save = (label: string, name: string, text: (files: Awaited<ReturnType<App["caster"]["point"]>>) => string) =>
    button(label, () =>
      app.caster.point({ ...spot(), year: true }).then((files) => saveFile(name, new Blob([text(files)])), showError),
    );
  const [dayEnergy, basis] = [create("div", {}), create("div", {})];
  const day = answer(app, {
    given: () => given(app.day.date),
    ask: () => app.caster.point(spot()),
    show({ report }) {
      dayEnergy.replaceChildren(energyFacts(t("Clear-sky energy that day"), report));
      const place = note(`${format.coordinates(report)}, ${format.number(report.height, 1)} m · ${report.zone}`);
      basis.replaceChildren(place, ...caveats(report.data).slice(-1));
      return showDay(report);
    },
  });
  const year = answer(app, {
    given: () => given(app.day.date.slice(0, 4)),
    ask: () => app.caster.point({ ...spot(), year: true }),
    show: ({ report }) => showYear(report.year as Year),
  });
  const chosen = create(
    "div",
    { className: "stack" },
    day,
    row(
      button(t("Stand here"), () => standAt(app, spot()).catch(showError)),
      ...(app.options.controls.has("design") ? [button(t("Mark this point"), () => markPoint(app, spot()))] : []),
      button(t("Clear"), () => app.set({ spot: null })),
    ),
    section(
      t("Solar panel"),
      grid(
        fields.number(
          t("Tilt (°)"),
          [0, 90],
          () => app.state.spot?.tilt,
          (tilt) => app.set({ spot: { tilt } }),
        ),
        fields.number(
          t("Facing (°)"),
          [0, 360],
          () => app.state.spot?.azimuth,
          (azimuth) => app.set({ spot: { azimuth } }),
        ),
        fields.number(
          t("Raised (m)"),
          [0, 1000],
          () => app.state.spot?.above,
          (above) => app.set({ spot: { above } }),
        ),
      ),
      dayEnergy,
    ),
    section(t("The year"), year),
    section(
      t("Download"),
      row(
        save("CSV", "gnomon-sun.csv", ({ csv }) => csv),
        save("JSON", "gnomon-sun.json", ({ report }) => JSON.stringify(report)),
        button(t("PVGIS horizon"), () => saveHorizon(app, spot()).catch(showError)),
      ),
    ),
    basis,
  );
  return [
    fields.when(
      () => !app.state.spot,
      create("p", {}, t("Click the ground, a roof or a wall to see how long the sun shines there.")),
    ),
    fields.when(() => app.state.spot, chosen),
  ];
}
