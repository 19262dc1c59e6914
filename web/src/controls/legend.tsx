import { app } from "../app/app";
import * as format from "../format";
import { legendOf, mapWarning } from "../overlay/legends";
import { Working } from "../ui/answer";
import { Warning } from "../ui/parts";
import { pointer } from "./pointer";

const VIEWS_WITH_LEGEND = ["hours", "lost", "errors", "texels"];

function LegendCard() {
  const { store, scene } = app;
  const { hours } = store.stats.value;
  const legend = legendOf(scene, hours, store.date.value);
  if (!legend) return null;
  const isMap = scene.view === "hours" || scene.view === "lost";
  const value = app.core.hoursAt(...(pointer.value?.at ?? [0, 0]));
  const warning = mapWarning(hours);
  const ramp = legend.colours.length > 0 ? `linear-gradient(to right, ${legend.colours.join()})` : "";
  return (
    <div id="legend" class="card">
      <div class="ticks">
        <b>{legend.title}</b>
        <output id="hours-value" aria-live="off">
          {value !== null && format.duration(value, scene.view === "hours" ? scene.study.threshold : 0)}
        </output>
      </div>
      <div class="ramp" style={{ background: ramp }} />
      <div class="ticks">
        {legend.ticks.map((tick) => (
          <span key={tick}>{tick}</span>
        ))}
      </div>
      <p class={isMap ? "note period" : "note"}>{legend.note}</p>
      {warning && <Warning>{warning}</Warning>}
      {isMap && hours?.progress !== 1 && (
        <Working progress={hours?.progress ?? 0} cancel={() => store.set({ view: "shaded" })} />
      )}
    </div>
  );
}

/** The legend of the view's colours. For a map of hours, it also shows the progress and the value under the pointer. */
export function Legend() {
  return VIEWS_WITH_LEGEND.includes(app.scene.view) ? <LegendCard /> : null;
}
