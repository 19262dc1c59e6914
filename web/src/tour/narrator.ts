/** Loads and plays a tour's MP3. */

import { signal } from "@preact/signals";
import { app } from "../app/app";
import * as format from "../format";
import { hideNotice, reasonOf, showNotice } from "../page";
import { MAX_NARRATION_BYTES } from "../state";
import type { Narration } from "../study/results";
import { t } from "../words";
import { fileWorker, readUrl } from "../work/files";

export const narration = signal<Narration>();
const audio = new Audio();
let source: string | null = null;
let failure = "";
let loaded: Promise<void> = Promise.resolve();

export function isPaused(): boolean {
  return audio.paused;
}

/** Reads the state's narration, unless it has been read. */
export function load(): Promise<void> {
  const url = app.store.scene.peek().tour.narration;
  if (url === source) return loaded;
  source = url;
  hideNotice(failure);
  narration.value = undefined;
  unload();
  loaded = url ? read(url).catch((error: unknown) => fail(url, error)) : Promise.resolve();
  return loaded;
}

/** The audio's position in seconds, unless the tour has gone past its end. */
export function secondsHeard(tourS: number): number | undefined {
  return covers(tourS) && !audio.ended ? audio.currentTime : undefined;
}

export function pause() {
  audio.pause();
}

export function seek(seconds: number, plays: boolean) {
  if (!covers(seconds)) {
    audio.pause();
    return;
  }
  audio.currentTime = seconds;
  if (!plays) return;
  audio.play().catch((error: Error) => error.name === "AbortError" || fail(source ?? "", error));
}

/** The nearest pause in the speech, if one is near. */
export async function snapped(at: number): Promise<number> {
  await load();
  const pauses = narration.peek()?.pauses;
  return Number((pauses && at > 0 ? await fileWorker.run("snap", { at, pauses }) : at).toFixed(2));
}

/** The audio element must release its blob before the URL is revoked, or a read that is under way fails. */
function unload() {
  const { src } = audio;
  audio.removeAttribute("src");
  audio.load();
  URL.revokeObjectURL(src);
}

function covers(seconds: number): boolean {
  return seconds < (narration.peek()?.duration ?? 0);
}

async function read(url: string) {
  const decoded = await fileWorker.run("narration", { url });
  // A blob can be scrubbed, whether or not its server takes ranges.
  const blob = await readUrl(url, MAX_NARRATION_BYTES);
  if (url !== source) return;
  audio.src = URL.createObjectURL(new Blob([blob], { type: "audio/mpeg" }));
  narration.value = decoded;
}

function fail(url: string, error: unknown) {
  if (url !== source) return;
  narration.value = undefined;
  const values = { name: format.fileName(url), reason: reasonOf(error) };
  failure = t("{name} cannot be played: {reason}. The tour has captions alone.", values);
  showNotice(failure);
}
