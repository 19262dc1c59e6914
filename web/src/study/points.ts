/** The marked points, and their table of before and after. */
import type { App } from "../app";
import { button, Fields, iconButton, note, row, table } from "../controls/fields";
import * as format from "../format";
import { create, saveFile, showError } from "../page";
import type { Position } from "../state";
import { t } from "../words";
import { answer, caveats } from "./answer";
import { obstacles } from "./caster";
import type { Picked, Table } from "./results";

export function positionOf({ lon, lat, height }: Picked): Position {
  // Rounded any further, a point that is a centimetre off a wall could be in it.
  return { lon: Number(lon.toFixed(8)), lat: Number(lat.toFixed(8)), height: Number(height.toFixed(3)), above: 0 };
}

/** The first of "Name 1", "Name 2" and so on that no entry has. */
export function freshName(entries: { name: string }[], nameFor: (count: number) => string): string {
  let count = 1;
  while (entries.some(({ name }) => name === nameFor(count))) count++;
  return nameFor(count);
}

export function markPoint(app: App, { lon, lat, height, above }: Position): void {
  const { points } = app.state;
  app.edit({ points: [...points, { name: freshName(points, (n) => t("Point {n}", { n })), lon, lat, height, above }] });
}

export function tableHeads(): string[] {
  return [t("Point"), t("Before"), t("After"), t("Lost")];
}

export function tableFigures({ before, after, lost }: Table["points"][number]): string[] {
  return [before, after, lost].map(format.duration);
}

export function pointsPart(app: App): Node[] {
  const mark = () =>
    app.use({
      hint: t("Click each window, roof or place to mark."),
      click: (point) =>
        app.caster.pick(point).then((picked) => picked && markPoint(app, positionOf(picked)), showError),
      finish: () => app.use(undefined),
    });
  const nameCell = (index: number) => {
    const { points } = app.state;
    const point = points[index];
    const input = create("input", { value: point?.name ?? "", maxLength: 60, ariaLabel: t("Name") });
    input.onchange = () =>
      app.edit({ points: app.state.points.map((p, i) => (i === index ? { ...p, name: input.value } : p)) });
    return input;
  };
  const remove = (index: number) =>
    iconButton("bin", t("Delete"), () => app.edit({ points: app.state.points.toSpliced(index, 1) }));
  const figures = answer(app, {
    given() {
      const { points, study } = app.state;
      const places = points.map((point) => ({ ...point, name: "" }));
      return (
        app.panel === "design" &&
        points.length > 0 && [places, study, study.from ?? app.day.date, obstacles({ ...app.state, proposal: true })]
      );
    },
    ask: (progress) => app.caster.table(progress),
    show: ({ table: { points, data } }) => [
      table(
        [...tableHeads(), ""],
        points.map((point, i) => [nameCell(i), ...tableFigures(point), remove(i)]),
      ),
      note(t("Hours of sun a day: {period}.", { period: format.period(app.state.study, app.day.date) })),
      ...caveats(data),
    ],
  });
  const csv = button("CSV", () =>
    app.caster.table().then(({ csv }) => saveFile("gnomon-points.csv", new Blob([csv])), showError),
  );
  return [
    row(
      button(t("Mark points"), mark),
      ...[csv, button(t("Clear"), () => app.edit({ points: [] }))].map((one) =>
        new Fields(app).when(() => app.state.points.length, one),
      ),
    ),
    figures,
  ];
}
