/** The place that was last searched for. It is kept while the camera flies there, and until the view leaves it. */

import { effect, signal } from "@preact/signals";
import type { LonLat, Place } from "../state";
import { app } from "./app";

/** A place that was searched for, and how far to look at it from. */
export interface SearchTarget extends Place {
  name: string;
  distance: number;
  /** False for bare coordinates, which a screenshot does not show as a name. */
  isNamed: boolean;
}

const METRES_PER_DEGREE = 111_200;
/** Longer than any flight. */
const ARRIVAL_MS = 5000;

export const place = signal<SearchTarget>();
const arrived = signal(false);
let timer = 0;

effect(() => {
  if (!place.value) return;
  if (contains(app.store.place.value)) arrived.value = true;
  else if (arrived.value) set();
});

export function set(target?: SearchTarget) {
  clearTimeout(timer);
  arrived.value = false;
  place.value = target;
  if (!target) return;
  timer = setTimeout(() => {
    arrived.value = true;
  }, ARRIVAL_MS);
}

/** Whether a point lies in the place, whose width is taken to be its viewing distance. */
export function contains({ lon, lat }: LonLat): boolean {
  const target = place.peek();
  if (!target) return false;
  const east = (((lon - target.lon + 540) % 360) - 180) * Math.cos((lat * Math.PI) / 180);
  return METRES_PER_DEGREE * Math.hypot(east, lat - target.lat) < target.distance / 2;
}

export function nameAt(at: LonLat): string | undefined {
  const target = place.peek();
  return target?.isNamed && contains(at) ? target.name : undefined;
}
