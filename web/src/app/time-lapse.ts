import { signal } from "@preact/signals";
import type { Core, Day } from "../bridge/core";
import * as format from "../format";
import { isIdleAwaited } from "../idle";
import type { Store } from "./store";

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

/** Plays the time through a day, or through a year at one clock time. It stops when anything else sets the time. */
export class TimeLapse {
  readonly mode = signal<"day" | "year">();
  private frame = 0;

  constructor(
    private readonly core: Core,
    private readonly store: Store,
  ) {}

  stop(): void {
    cancelAnimationFrame(this.frame);
    this.mode.value = undefined;
  }

  play(mode: "day" | "year"): void {
    this.stop();
    this.mode.value = mode;
    const start = this.core.day();
    const advance = mode === "day" ? this.throughDay(start) : this.throughYear(start);
    let { timeSets } = this.core.viewSettings();
    let lastMs = performance.now();
    const step = () => {
      if (this.core.viewSettings().timeSets !== timeSets) return this.stop();
      const seconds = Math.min((performance.now() - lastMs) / 1000, MAX_STEP_S);
      lastMs = performance.now();
      if (!isIdleAwaited()) {
        advance(seconds);
        timeSets = this.core.viewSettings().timeSets;
      }
      this.frame = requestAnimationFrame(step);
    };
    this.frame = requestAnimationFrame(step);
  }

  private throughDay({ minute }: Day): (seconds: number) => void {
    return (seconds) => {
      const [first, last] = daylightOf(this.store.day.value);
      minute += seconds * MINUTES_A_SECOND;
      if (minute < first || minute >= last) minute = first;
      this.core.showMinute(minute);
    };
  }

  private throughYear({ date, clock }: Day): (seconds: number) => void {
    let days = 0;
    return (seconds) => {
      days = (days + seconds * DAYS_A_SECOND) % 365;
      this.core.showClock(date, format.clockMinutes(clock), Math.floor(days));
    };
  }
}
