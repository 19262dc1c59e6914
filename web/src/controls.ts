import type { Config } from "./config";
import { element } from "./page";
import { connectSearch } from "./search";
import type { Gnomon } from "./state";

const MINUTE_MS = 60_000;

/** A time as the wall clock of its own offset shows it. */
function wallClock(time: string): { date: string; minutes: number; offset: string } {
  const text = time.trim().toUpperCase();
  const [hour = "", minute = ""] = text.slice(11).split(":");
  const minutes = Number(hour) * 60 + Number.parseInt(minute, 10);
  return { date: text.slice(0, 10), minutes, offset: text.endsWith("Z") ? "+00:00" : text.slice(-6) };
}

function clockText(minutes: number): string {
  return new Date(minutes * MINUTE_MS).toISOString().slice(11, 16);
}

/** Wires up the controls, and returns the function that brings them up to date. */
export function connectControls(gnomon: Gnomon, config: Config): () => void {
  const date = element<HTMLInputElement>("date");
  const slider = element<HTMLInputElement>("minutes");
  const setTime = () => {
    const present = wallClock(gnomon.get().time);
    const day = date.validity.valid ? date.value : present.date;
    gnomon.set({ time: `${day}T${clockText(slider.valueAsNumber)}:00${present.offset}` });
  };
  date.addEventListener("input", setTime);
  slider.addEventListener("input", setTime);

  for (const { name, state } of config.views) {
    const button = document.createElement("button");
    button.textContent = name;
    // A view's own lamps stay behind with it.
    button.onclick = () => gnomon.set({ lights: config.views[0]?.state.lights ?? [], ...state });
    element("views").append(button);
  }
  element("credits").textContent = config.credits.join(" · ");
  const coarseNotice = element("coarse");
  coarseNotice.onclick = () => coarseNotice.remove();
  element("coarse-remedy").hidden = Boolean(config.exported);
  if (config.online) connectSearch(gnomon);

  return () => {
    const { time, sun } = gnomon.get();
    const { date: day, minutes, offset } = wallClock(time);
    if (document.activeElement !== date) date.value = day;
    slider.valueAsNumber = minutes;
    slider.ariaValueText = clockText(minutes);
    element("clock").textContent = clockText(minutes);
    element("zone").textContent = sun ? "sun placed by hand" : `UTC${offset.replace("-", "−")}`;

    const { tilesLoading, missing, coarse } = gnomon.stats();
    document.body.dataset.phase = tilesLoading > 0 ? "loading" : "ready";
    element("missing").hidden = missing.length === 0;
    element("missing-kinds").textContent = new Intl.ListFormat("en").format(missing);
    coarseNotice.hidden = !coarse || config.online;
  };
}
