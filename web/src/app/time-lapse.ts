/** Plays the time through a day, or through a year at one clock time. It stops when anything else sets the time. */

import { signal } from "@preact/signals";
import type { Day } from "../bridge/core";
import * as format from "../format";
import { isIdleAwaited } from "../idle";
import { app } from "./app";

const MINUTES_A_SECOND = 45;
const DAYS_A_SECOND = 20;
/** A slow frame must not skip half the morning. */
const MAX_STEP_S = 0.5;
/** Play starts this long before sunrise, and starts again this long after sunset. */
const TWILIGHT_MINUTES = 30;

function daylightOf({ events, minutes }: Day): [first: number, last: number] {
  const [rise, set] = events;
  if (!rise?.rises || !set) return [0, minutes];
  return [Math.max(rise.minute - TWILIGHT_MINUTES, 0), Math.min(set.minute + TWILIGHT_MINUTES, minutes)];
}

export const mode = signal<"day" | "year">();
let frame = 0;

export function stop() {
  cancelAnimationFrame(frame);
  mode.value = undefined;
}

export function play(span: "day" | "year") {
  stop();
  mode.value = span;
  const start = app.core.day();
  const advance = span === "day" ? throughDay(start) : throughYear(start);
  let { timeSets } = app.core.viewSettings();
  let lastMs = performance.now();
  const step = () => {
    if (app.core.viewSettings().timeSets !== timeSets) return stop();
    const seconds = Math.min((performance.now() - lastMs) / 1000, MAX_STEP_S);
    lastMs = performance.now();
    if (!isIdleAwaited()) {
      advance(seconds);
      timeSets = app.core.viewSettings().timeSets;
    }
    frame = requestAnimationFrame(step);
  };
  frame = requestAnimationFrame(step);
}

function throughDay({ minute }: Day): (seconds: number) => void {
  return (seconds) => {
    const [first, last] = daylightOf(app.store.day.value);
    minute += seconds * MINUTES_A_SECOND;
    if (minute < first || minute >= last) minute = first;
    app.core.showMinute(minute);
  };
}

function throughYear({ date, clock }: Day): (seconds: number) => void {
  let days = 0;
  return (seconds) => {
    days = (days + seconds * DAYS_A_SECOND) % 365;
    app.core.showClock(date, format.clockMinutes(clock), Math.floor(days));
  };
}
