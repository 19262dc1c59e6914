import type { App } from "../app";
import * as format from "../format";
import { reasonOf, showNotice, smoothly } from "../page";
import type { Narration } from "../study/results";
import { t } from "../words";

/** As narration.MostBytes. */
const MOST_BYTES = 32 << 20;
/** A tour goes on this long after its last stop, if its narration does not. */
const LAST_STOP_S = 6;

/** Plays the state's tour, by its narration's clock while there is one. */
export class Player {
  playing = false;
  seconds = 0;
  /** The stop whose caption shows, or -1 before the tour has begun. */
  stop = -1;
  narration: Narration | undefined;
  /** Called as the seconds move. */
  readonly watchers: (() => void)[] = [];
  private readonly audio = new Audio();
  private url: string | null = null;
  private loaded: Promise<void> = Promise.resolve();
  private frame = 0;

  constructor(private readonly app: App) {}

  get duration(): number {
    return Math.max(this.narration?.duration ?? 0, (this.app.state.tour.stops.at(-1)?.at ?? 0) + LAST_STOP_S);
  }

  /** Reads the narration, unless it has been read. */
  load(): Promise<void> {
    const url = this.app.state.tour.narration;
    if (url === this.url) return this.loaded;
    [this.url, this.narration] = [url, undefined];
    this.audio.pause();
    URL.revokeObjectURL(this.audio.src);
    this.loaded = url ? this.read(url).catch((error: unknown) => this.fail(url, error)) : Promise.resolve();
    return this.loaded;
  }

  private async read(url: string): Promise<void> {
    const { files } = this.app;
    const narration = await files.reader.run("narration", { url });
    // A blob can be scrubbed, whether or not its server takes ranges.
    const blob = await files.read(url, MOST_BYTES);
    if (url !== this.url) return;
    this.narration = narration;
    this.audio.src = URL.createObjectURL(new Blob([blob], { type: "audio/mpeg" }));
    this.app.refresh();
  }

  private fail(url: string, error: unknown): void {
    if (url !== this.url) return;
    this.narration = undefined;
    showNotice(
      t("{name} cannot be played: {reason}. The tour has captions alone.", {
        name: format.fileName(url),
        reason: reasonOf(error),
      }),
    );
    this.app.refresh();
  }

  private get narrated(): boolean {
    return this.seconds < (this.narration?.duration ?? 0);
  }

  async play(from = this.seconds < this.duration ? this.seconds : 0): Promise<void> {
    this.playing = true;
    this.app.refresh();
    await this.load();
    if (!this.playing) return;
    this.seek(from);
    cancelAnimationFrame(this.frame);
    let lastMs = performance.now();
    const step = () => {
      const byAudio = this.narrated && !this.audio.ended;
      this.show(byAudio ? this.audio.currentTime : this.seconds + (performance.now() - lastMs) / 1000);
      lastMs = performance.now();
      if (this.seconds >= this.duration || (byAudio && this.audio.paused)) this.pause();
      else this.frame = requestAnimationFrame(step);
    };
    this.frame = requestAnimationFrame(step);
  }

  pause(): void {
    if (!this.playing) return;
    this.playing = false;
    cancelAnimationFrame(this.frame);
    this.audio.pause();
    this.app.refresh();
  }

  /** Stops, and takes the caption away. */
  close(): void {
    this.pause();
    this.stop = -1;
    this.app.refresh();
  }

  seek(seconds: number): void {
    this.show(seconds);
    if (!this.narrated) {
      this.audio.pause();
      return;
    }
    this.audio.currentTime = this.seconds;
    if (this.playing)
      this.audio.play().catch((error: Error) => error.name === "AbortError" || this.fail(this.url ?? "", error));
  }

  private show(seconds: number): void {
    this.seconds = Math.min(seconds, this.duration);
    this.stop = this.app.core.showTour(this.seconds, smoothly());
    for (const watcher of this.watchers) watcher();
  }

  /** The nearest pause in the narration, if one is near. */
  async snapped(at: number): Promise<number> {
    await this.load();
    const pauses = this.narration?.pauses;
    return Number((pauses && at > 0 ? await this.app.files.reader.run("snap", { at, pauses }) : at).toFixed(2));
  }
}
