import type { App } from "../app/app";
import * as format from "../format";
import { colourKeyOf, mapWarning } from "../picture/keys";
import { Working } from "../ui/answer";
import { Warning } from "../ui/parts";
import { pointer } from "./pointer";

const KEYED_VIEWS = ["hours", "lost", "errors", "texels"];

function Key({ app: { core, store } }: { app: App }) {
  const scene = store.scene.value;
  const { hours } = store.stats.value;
  const key = colourKeyOf(scene, hours, store.date.value);
  if (!key) return null;
  const isMap = scene.view === "hours" || scene.view === "lost";
  const value = core.hoursAt(...(pointer.value?.at ?? [0, 0]));
  const warning = mapWarning(hours);
  const ramp = key.colours.length > 0 ? `linear-gradient(to right, ${key.colours.join()})` : "";
  return (
    <div id="legend" class="card">
      <div class="ticks">
        <b>{key.title}</b>
        <output id="hours-value" aria-live="off">
          {value !== null && format.duration(value, scene.view === "hours" ? scene.study.threshold : 0)}
        </output>
      </div>
      <div class="ramp" style={{ background: ramp }} />
      <div class="ticks">
        {key.ticks.map((tick) => (
          <span key={tick}>{tick}</span>
        ))}
      </div>
      <p class={isMap ? "note period" : "note"}>{key.note}</p>
      {warning && <Warning>{warning}</Warning>}
      {isMap && hours?.progress !== 1 && (
        <Working progress={hours?.progress ?? 0} cancel={() => store.set({ view: "shaded" })} />
      )}
    </div>
  );
}

/** The key to the picture's colours. A map of hours has its progress there too, and the value under the pointer. */
export function Legend({ app }: { app: App }) {
  return KEYED_VIEWS.includes(app.store.scene.value.view) ? <Key app={app} /> : null;
}
