import { app } from "../../app/app";
import type { ShadowStats } from "../../state";
import { t } from "../../words";

const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(0)} MB`;
const milliseconds = (ms: number) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
const percent = (share: number | undefined) => (share === undefined ? "…" : `${(100 * share).toFixed(2)}%`);

/** The last frame's time, memory and shadow errors. */
export function Figures() {
  const stats = app.store.stats.value;
  const sides = stats.compare ? [stats, stats.compare] : [stats];
  const row = (label: string, ...values: string[]) => (
    <tr>
      <th scope="row">{label}</th>
      {values.map((value) => (
        <td class="figure" colSpan={sides.length / values.length}>
          {value}
        </td>
      ))}
    </tr>
  );
  const each = (label: string, text: (side: ShadowStats) => string) => row(label, ...sides.map(text));
  const hasErrors = sides.some((side) => side.errors);
  return (
    <tbody id="figures">
      {row(t("Frame time"), `${milliseconds(stats.gpuMs)} + ${stats.cpuMs.toFixed(1)} ms CPU`)}
      {stats.passMs &&
        row(
          t("Shadow passes"),
          stats.passMs.shadows > 0 ? milliseconds(stats.passMs.shadows) : t("none in this frame"),
        )}
      {each(t("Shadow memory"), (side) => megabytes(side.shadowBytes))}
      {stats.lampBytes > 0 && row(t("Lamps' maps"), megabytes(stats.lampBytes))}
      {hasErrors && each(t("Pixels differing"), (side) => percent(side.errors?.differing))}
      {hasErrors && each(t("By over 1 px"), (side) => percent(side.errors?.wrong))}
      {sides.some((side) => side.castersLeftOut > 0) &&
        each(t("Casters left out"), (side) => String(side.castersLeftOut))}
    </tbody>
  );
}
