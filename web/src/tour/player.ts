/** Plays the state's tour, by its narration's clock while there is one. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { app } from "../app/app";
import { isIdleAwaited } from "../idle";
import { smoothly } from "../page";
import type { Stop } from "../state";
import * as narrator from "./narrator";

/** A tour goes on this long after its last stop, if its narration does not. */
const LAST_STOP_S = 6;

type StopView = Pick<Stop, "camera" | "time" | "proposal">;

function keyOf({ camera, time, proposal }: StopView): string {
  return JSON.stringify([camera, Date.parse(time), proposal]);
}

export const playing = signal(false);
export const seconds = signal(0);
/** Whether the view is the tour's, and so has its caption. */
const showing = signal(false);
/** A tour's bar is offered from when the tour arrives until it is closed. */
export const offered = signal(false);
export const stops = computed(() => app.store.scene.value.tour.stops);
export const duration = computed(() =>
  Math.max(narrator.narration.value?.duration ?? 0, (stops.value.at(-1)?.at ?? 0) + LAST_STOP_S),
);
export const caption = computed(() => {
  const shown = showing.value ? stops.value : [];
  return shown[app.core.stopAt(seconds.value)]?.caption ?? "";
});
/** The view as the tour last left it. Any other is one that the user has set up. */
let lastView = "";
let frame = 0;

export function watchTour() {
  let known: string[] = [];
  effect(() => {
    const keys = stops.value.map(keyOf);
    const isAnother = !keys.some((key) => known.includes(key));
    const hadStops = known.length > 0;
    known = keys;
    if (isAnother) untracked(() => onNewTour(hadStops));
  });
}

export async function play(from = seconds.value < duration.value ? seconds.value : 0) {
  batch(() => {
    playing.value = true;
    offered.value = true;
  });
  await narrator.load();
  if (!playing.value) return;
  seek(from);
  cancelAnimationFrame(frame);
  let lastMs = performance.now();
  const step = () => {
    const heardS = narrator.secondsHeard(seconds.value);
    if (!isIdleAwaited()) show(heardS ?? seconds.value + (performance.now() - lastMs) / 1000);
    lastMs = performance.now();
    const isOver = seconds.value >= duration.value;
    if (isOver || (heardS !== undefined && narrator.isPaused())) pause();
    else frame = requestAnimationFrame(step);
  };
  frame = requestAnimationFrame(step);
}

export function pause() {
  if (!playing.peek()) return;
  playing.value = false;
  cancelAnimationFrame(frame);
  narrator.pause();
  claimView();
}

/** Called when the user moves the camera or sets the time. Pauses the tour and hides its caption. */
export function interrupt() {
  pause();
  showing.value = false;
}

export function rewind() {
  interrupt();
  seconds.value = 0;
}

/** Shows the tour as it is at some moment. */
export function seek(atS: number) {
  show(atS);
  narrator.seek(seconds.value, playing.value);
  claimView();
}

/** Moves the bar while stops are being edited. A view that the user has set up for a new stop is kept. */
export function scrub(atS: number) {
  if (playing.value || keyOf(app.core.get()) === lastView) {
    seek(atS);
    return;
  }
  showing.value = false;
  seconds.value = Math.min(atS, duration.value);
}

/** Notes that the present view is the tour's. */
export function claimView() {
  lastView = keyOf(app.core.get());
}

/** Called for a new tour, which is one that shares no stop with the last. It starts from its beginning. */
function onNewTour(hadStops: boolean) {
  if (hadStops) rewind();
  offered.value = stops.value.length > 0;
  if (offered.value) claimView();
}

function show(atS: number) {
  batch(() => {
    seconds.value = Math.min(atS, duration.value);
    showing.value = true;
  });
  app.core.showTour(seconds.value, smoothly());
}
