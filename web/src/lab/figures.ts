import { create } from "../page";
import type { ShadowStats, Stats } from "../state";
import { t } from "../words";

const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(0)} MB`;
const percent = (share: number | undefined) => (share === undefined ? "…" : `${(100 * share).toFixed(2)}%`);

/** Returns the rows of what the last frame cost, and got wrong. */
export function figures(stats: Stats): HTMLElement[] {
  const sides = stats.compare ? [stats, stats.compare] : [stats];
  const row = (label: string, ...values: string[]) =>
    create(
      "tr",
      {},
      create("th", { scope: "row" }, label),
      ...values.map((value) => create("td", { className: "figure", colSpan: sides.length / values.length }, value)),
    );
  const each = (label: string, text: (side: ShadowStats) => string) => row(label, ...sides.map(text));

  const rows = [
    row(t("Frame time"), `${stats.gpuMs.toFixed(stats.gpuMs < 100 ? 1 : 0)} ms + ${stats.cpuMs.toFixed(1)} ms CPU`),
    each(t("Shadow memory"), (side) => megabytes(side.shadowBytes)),
  ];
  if (stats.lampBytes > 0) rows.push(row(t("Lamps' maps"), megabytes(stats.lampBytes)));
  if (sides.some((side) => side.errors)) {
    rows.push(each(t("Pixels differing"), (side) => percent(side.errors?.differing)));
    rows.push(each(t("By over 1 px"), (side) => percent(side.errors?.wrong)));
  }
  if (sides.some((side) => side.castersLeftOut > 0))
    rows.push(each(t("Casters left out"), (side) => String(side.castersLeftOut)));
  return rows;
}
