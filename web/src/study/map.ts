import type { App } from "../app";
import { button, Fields, note, row, section, table } from "../controls/fields";
import { TEAL } from "../controls/sketch";
import * as format from "../format";
import { create } from "../page";
import type { State } from "../state";
import { t } from "../words";
import { answer, caveats } from "./answer";
import { obstacles } from "./caster";
import { drawOutline } from "./outline";
import { periodPart } from "./period";
import type { PlotResult } from "./results";

function proposes({ buildings, trees, edits, models }: State): boolean {
  return (
    buildings.length + trees.length > 0 ||
    edits.some(({ hidden }) => hidden) ||
    models.some(({ existing }) => !existing)
  );
}

export function plotTable(state: State, { area, before, after }: PlotResult, shadedLabel: string): HTMLElement {
  const sides = proposes(state) ? [before, after] : [before];
  const squareMetres = (value: number) => `${format.number(value)} m²`;
  return table(sides.length > 1 ? ["", t("Before"), t("After")] : ["", t("Plot")], [
    [t("Area"), ...sides.map(() => squareMetres(area))],
    ...(sides.some(({ openArea }) => openArea < 0.999 * area)
      ? [[t("Not built on"), ...sides.map(({ openArea }) => squareMetres(openArea))]]
      : []),
    [shadedLabel, ...sides.map(({ shadedArea }) => squareMetres(shadedArea))],
    [
      t("With {hours} or more", { hours: format.duration(state.study.threshold) }),
      ...sides.map(({ share }) => format.percent(share)),
    ],
    [t("Mean sun a day"), ...sides.map(({ meanHours }) => format.duration(meanHours))],
  ]);
}

function drawPlot(app: App): void {
  drawOutline(
    app,
    TEAL,
    (point) => app.caster.pick(point),
    (outline, corners) =>
      app.edit({ plot: { outline, on: corners.every(({ surface }) => surface === "roof") ? "roofs" : "ground" } }),
  );
}

export function mapPanel(app: App): Node[] {
  const fields = new Fields(app);
  let time = app.core.outlook().time;
  const figures = answer(app, {
    given: () =>
      app.panel === "map" &&
      app.state.plot && [app.state.plot, app.state.study, time, obstacles({ ...app.state, proposal: true })],
    ask: async (progress) => ({ clock: app.day.clock, plot: await app.caster.plot(progress) }),
    show: ({ clock, plot }) => [plotTable(app.state, plot, t("Shaded at {clock}", { clock })), ...caveats(plot.data)],
  });
  app.movers.push(() => {
    if (app.panel !== "map" || time === app.core.outlook().time) return;
    time = app.core.outlook().time;
    app.refresh();
  });
  const hasPlot = () => app.state.plot;
  return [
    fields.segments(
      t("Sun map"),
      { shaded: t("Shadows"), hours: t("Sun hours"), lost: t("Hours lost") },
      () => app.state.view,
      (view) => app.set({ view }),
    ),
    fields.when(
      () => app.state.view === "lost" && !proposes(app.state),
      note(t("Nothing is lost until there is a proposal.")),
    ),
    ...periodPart(app),
    section(
      t("Plot"),
      fields.when(() => !hasPlot(), create("p", {}, t("Outline a garden, a yard or a roof to measure its sun."))),
      row(
        button(t("Draw a plot"), () => drawPlot(app)),
        fields.when(
          hasPlot,
          button(t("Clear"), () => app.edit({ plot: null })),
        ),
      ),
      fields.choice(
        t("Lies on"),
        { ground: t("The ground"), roofs: t("Roofs") },
        () => app.state.plot?.on,
        (on) => app.edit({ plot: { on } }),
      ),
      figures,
    ),
  ];
}
