import type { App } from "../app";
import { button, facts, note, row, section, table } from "../controls/fields";
import { capture } from "../controls/picture";
import { openDialog } from "../controls/share";
import { credits } from "../controls/status";
import * as format from "../format";
import { create } from "../page";
import { t } from "../words";
import { caveats } from "./answer";
import { plotTable } from "./map";
import { tableFigures, tableHeads } from "./points";

const HOURS = [9, 12, 15];
/** Narrow, so that walls hardly lean, as on a plan. */
const PLAN_FOV = 12;
const PLAN_SIDE_PX = 560;

async function planPicture(app: App, alt: string): Promise<HTMLElement> {
  const view = await capture(app);
  const side = Math.min(view.width, view.height);
  const square = create("canvas", { width: PLAN_SIDE_PX, height: PLAN_SIDE_PX });
  square
    .getContext("2d")
    ?.drawImage(view, (view.width - side) / 2, (view.height - side) / 2, side, side, 0, 0, PLAN_SIDE_PX, PLAN_SIDE_PX);
  return create(
    "figure",
    {},
    create("img", { src: square.toDataURL("image/jpeg", 0.9), alt }),
    create("figcaption", { ariaHidden: "true" }, alt),
  );
}

/** Borrows the view for the plans, and gives it back as it was. It stops early if `step` says so. */
async function plans(app: App, step: () => boolean): Promise<{ sections: Node[]; side: number; incomplete: boolean }> {
  const { core, gnomon } = app;
  const { camera, fov, time, sun, view, proposal, spot, compare } = core.get();
  const sections: Node[] = [];
  let incomplete = false;
  app.link.held = true;
  try {
    // The second look knows the ground that the first one loaded.
    let side = 0;
    for (const _ of [1, 2]) {
      const found = core.planCamera(PLAN_FOV);
      side = found.side;
      gnomon.set({
        camera: { ...found.place, heading: 0, pitch: -90 },
        fov: PLAN_FOV,
        view: "shaded",
        spot: null,
        compare: null,
      });
      await gnomon.idle();
    }
    const [march, june, , december] = core.day().seasons;
    for (const [name, date] of [
      [t("March equinox"), march],
      [t("June solstice"), june],
      [t("December solstice"), december],
    ] as const) {
      const figures: Node[] = [];
      for (const after of [false, true]) {
        for (const hour of HOURS) {
          if (!step()) return { sections, side, incomplete };
          gnomon.set({ time: core.timeAt(date, 60 * hour), proposal: after });
          figures.push(
            await planPicture(app, `${after ? t("After") : t("Before")}, ${String(hour).padStart(2, "0")}:00`),
          );
          const { missing, tilesLeftOut } = core.stats();
          incomplete ||= missing.length + tilesLeftOut > 0;
        }
      }
      sections.push(section(`${name}, ${format.date(date)}`, create("div", { className: "plans" }, ...figures)));
    }
    return { sections, side, incomplete };
  } finally {
    gnomon.set({ camera, fov, time, sun, view, proposal, spot, compare });
    app.link.held = false;
  }
}

function changes({ state }: App): HTMLElement {
  const metres = (height: number) => `${format.number(height, 1)} m`;
  return table(
    [t("Name"), t("Height")],
    [
      ...state.buildings.map(({ name, height }) => [name || t("Building"), metres(height)]),
      ...state.trees.map(({ name, height }) => [name || t("Tree"), metres(height)]),
      ...state.models.flatMap(({ url, existing }) => (existing ? [] : [[format.fileName(url), "–"]])),
      ...state.edits.map((edit) => [
        `${edit.hidden ? t("Pulled down") : t("Height corrected")}: ${format.coordinates(edit)}`,
        edit.height === null ? "–" : metres(edit.height),
      ]),
    ],
  );
}

/** Makes a report to read and print. Closing its dialog cancels it. */
export async function openReport(app: App): Promise<void> {
  const { state, day, caster, core } = app;
  const bar = create("progress", { max: 6 * HOURS.length + 1, value: 0, ariaLabel: t("Working…") });
  const dialog = openDialog(t("Sun study"), bar);
  try {
    const { lon, lat } = core.planCamera(PLAN_FOV).place;
    const { report } = await caster.point({ lon, lat });
    const marked = state.points.length > 0 ? (await caster.table()).table : undefined;
    const plot = state.plot && (await caster.plot());
    const { sections, side, incomplete } = await plans(app, () => ++bar.value > 0 && dialog.open);
    const article = create(
      "article",
      {},
      facts(
        [t("Place"), format.coordinates({ lon, lat })],
        [t("Time zone"), report.zone],
        [t("Period"), format.period(state.study, day.date)],
        [t("Step (min)"), String(state.study.step)],
      ),
      section(t("Proposal"), changes(app)),
      ...(marked
        ? [
            section(
              t("Sun hours a day"),
              table(
                tableHeads(),
                marked.points.map((point) => [point.name, ...tableFigures(point)]),
              ),
            ),
          ]
        : []),
      ...(plot
        ? [
            section(
              t("Plot"),
              plotTable(state, plot, t("Shaded at {clock}", { clock: `${day.clock}, ${format.date(day.date)}` })),
            ),
          ]
        : []),
      section(
        t("Data"),
        ...caveats(marked?.data ?? report.data),
        ...(incomplete
          ? [create("p", { className: "warning" }, t("Some data did not load, so the plans may lack shadows."))]
          : []),
        note(credits(app.config)),
      ),
      section(
        t("Method"),
        note(
          t(
            "Hours come from rays cast towards the refracted centre of the sun at each step, through the terrain out to the horizon, the buildings and the proposal. The sky is taken as clear, and trees as opaque. Existing roofs are level, and only trees that were added cast shade. This study does not judge compliance with any rule.",
          ),
        ),
        note(t("The plans are {side} across, with north up, in local time.", { side: format.length(side) })),
      ),
      ...sections,
    );
    dialog.classList.add("report");
    bar.replaceWith(row(button(t("Print"), () => print(), "primary")), article);
  } catch (error) {
    dialog.close();
    throw error;
  }
}
