import { signal } from "@preact/signals";
import type { Store } from "../app/store";
import * as format from "../format";
import { hideNotice, reasonOf, showNotice } from "../page";
import { MAX_NARRATION_BYTES } from "../state";
import type { Narration } from "../study/results";
import { t } from "../words";
import type { Files } from "../work/files";

/** Loads and plays a tour's MP3. */
export class Narrator {
  readonly narration = signal<Narration>();
  private readonly audio = new Audio();
  private url: string | null = null;
  private failure = "";
  private loaded: Promise<void> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly files: Files,
  ) {}

  get paused(): boolean {
    return this.audio.paused;
  }

  /** Reads the state's narration, unless it has been read. */
  load(): Promise<void> {
    const url = this.store.scene.peek().tour.narration;
    if (url === this.url) return this.loaded;
    this.url = url;
    hideNotice(this.failure);
    this.narration.value = undefined;
    this.unload();
    this.loaded = url ? this.read(url).catch((error: unknown) => this.fail(url, error)) : Promise.resolve();
    return this.loaded;
  }

  /** The audio's position in seconds, unless the tour has gone past its end. */
  secondsHeard(tourS: number): number | undefined {
    return this.covers(tourS) && !this.audio.ended ? this.audio.currentTime : undefined;
  }

  pause(): void {
    this.audio.pause();
  }

  seek(seconds: number, plays: boolean): void {
    if (!this.covers(seconds)) {
      this.audio.pause();
      return;
    }
    this.audio.currentTime = seconds;
    if (!plays) return;
    this.audio.play().catch((error: Error) => error.name === "AbortError" || this.fail(this.url ?? "", error));
  }

  /** The nearest pause in the speech, if one is near. */
  async snapped(at: number): Promise<number> {
    await this.load();
    const pauses = this.narration.peek()?.pauses;
    return Number((pauses && at > 0 ? await this.files.reader.run("snap", { at, pauses }) : at).toFixed(2));
  }

  /** The audio element must release its blob before the URL is revoked, or a read that is under way fails. */
  private unload(): void {
    const { src } = this.audio;
    this.audio.removeAttribute("src");
    this.audio.load();
    URL.revokeObjectURL(src);
  }

  private covers(seconds: number): boolean {
    return seconds < (this.narration.peek()?.duration ?? 0);
  }

  private async read(url: string): Promise<void> {
    const narration = await this.files.reader.run("narration", { url });
    // A blob can be scrubbed, whether or not its server takes ranges.
    const blob = await this.files.read(url, MAX_NARRATION_BYTES);
    if (url !== this.url) return;
    this.audio.src = URL.createObjectURL(new Blob([blob], { type: "audio/mpeg" }));
    this.narration.value = narration;
  }

  private fail(url: string, error: unknown): void {
    if (url !== this.url) return;
    this.narration.value = undefined;
    const values = { name: format.fileName(url), reason: reasonOf(error) };
    this.failure = t("{name} cannot be played: {reason}. The tour has captions alone.", values);
    showNotice(this.failure);
  }
}
