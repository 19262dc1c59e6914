import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Store } from "../app/store";
import type { Core } from "../bridge/core";
import { isIdleAwaited } from "../idle";
import { smoothly } from "../page";
import type { Stop } from "../state";
import type { Files } from "../work/files";
import { Narrator } from "./narrator";

/** A tour goes on this long after its last stop, if its narration does not. */
const LAST_STOP_S = 6;

type StopView = Pick<Stop, "camera" | "time" | "proposal">;

function keyOf({ camera, time, proposal }: StopView): string {
  return JSON.stringify([camera, Date.parse(time), proposal]);
}

/** Plays the state's tour, by its narration's clock while there is one. */
export class Player {
  readonly playing = signal(false);
  readonly seconds = signal(0);
  /** Whether the view is the tour's, and so has its caption. */
  readonly showing = signal(false);
  /** A tour's bar is offered from when the tour arrives until it is closed. */
  readonly offered = signal(false);
  readonly narrator: Narrator;
  readonly stops = computed(() => this.store.scene.value.tour.stops);
  readonly duration = computed(() =>
    Math.max(this.narrator.narration.value?.duration ?? 0, (this.stops.value.at(-1)?.at ?? 0) + LAST_STOP_S),
  );
  readonly caption = computed(() => {
    const stops = this.showing.value ? this.stops.value : [];
    return stops[this.core.stopAt(this.seconds.value)]?.caption ?? "";
  });
  /** The view as the tour last left it. Any other is one that the user has set up. */
  private lastView = "";
  private frame = 0;

  constructor(
    private readonly core: Core,
    private readonly store: Store,
    files: Files,
  ) {
    this.narrator = new Narrator(store, files);
    let known: string[] = [];
    effect(() => {
      const keys = this.stops.value.map(keyOf);
      const isAnother = !keys.some((key) => known.includes(key));
      const hadStops = known.length > 0;
      known = keys;
      if (isAnother) untracked(() => this.onNewTour(hadStops));
    });
  }

  async play(from = this.seconds.value < this.duration.value ? this.seconds.value : 0): Promise<void> {
    batch(() => {
      this.playing.value = true;
      this.offered.value = true;
    });
    await this.narrator.load();
    if (!this.playing.value) return;
    this.seek(from);
    cancelAnimationFrame(this.frame);
    let lastMs = performance.now();
    const step = () => {
      const heardS = this.narrator.secondsHeard(this.seconds.value);
      if (!isIdleAwaited()) this.show(heardS ?? this.seconds.value + (performance.now() - lastMs) / 1000);
      lastMs = performance.now();
      const isOver = this.seconds.value >= this.duration.value;
      if (isOver || (heardS !== undefined && this.narrator.paused)) this.pause();
      else this.frame = requestAnimationFrame(step);
    };
    this.frame = requestAnimationFrame(step);
  }

  pause(): void {
    if (!this.playing.peek()) return;
    this.playing.value = false;
    cancelAnimationFrame(this.frame);
    this.narrator.pause();
    this.claimView();
  }

  /** Called when the user moves the camera or sets the time. Pauses the tour and hides its caption. */
  interrupt(): void {
    this.pause();
    this.showing.value = false;
  }

  rewind(): void {
    this.interrupt();
    this.seconds.value = 0;
  }

  /** Shows the tour as it is at some moment. */
  seek(seconds: number): void {
    this.show(seconds);
    this.narrator.seek(this.seconds.value, this.playing.value);
    this.claimView();
  }

  /** Moves the bar while stops are being edited. A view that the user has set up for a new stop is kept. */
  scrub(seconds: number): void {
    if (this.playing.value || keyOf(this.core.get()) === this.lastView) {
      this.seek(seconds);
      return;
    }
    this.showing.value = false;
    this.seconds.value = Math.min(seconds, this.duration.value);
  }

  /** Notes that the present view is the tour's. */
  claimView(): void {
    this.lastView = keyOf(this.core.get());
  }

  /** Called for a new tour, which is one that shares no stop with the last. It starts from its beginning. */
  private onNewTour(hadStops: boolean): void {
    if (hadStops) this.rewind();
    this.offered.value = this.stops.value.length > 0;
    if (this.offered.value) this.claimView();
  }

  private show(seconds: number): void {
    batch(() => {
      this.seconds.value = Math.min(seconds, this.duration.value);
      this.showing.value = true;
    });
    this.core.showTour(this.seconds.value, smoothly());
  }
}
