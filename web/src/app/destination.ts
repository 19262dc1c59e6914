import { effect, signal } from "@preact/signals";
import type { LonLat, Place } from "../state";
import type { Store } from "./store";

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

/** The place that was last searched for. It is kept while the camera flies there, and until the view leaves it. */
export class Destination {
  readonly place = signal<SearchTarget>();
  private readonly arrived = signal(false);
  private timer = 0;

  constructor(store: Store) {
    effect(() => {
      if (!this.place.value) return;
      if (this.contains(store.place.value)) this.arrived.value = true;
      else if (this.arrived.value) this.set();
    });
  }

  set(place?: SearchTarget): void {
    clearTimeout(this.timer);
    this.arrived.value = false;
    this.place.value = place;
    if (!place) return;
    this.timer = setTimeout(() => {
      this.arrived.value = true;
    }, ARRIVAL_MS);
  }

  /** Whether a point lies in the place, whose width is taken to be its viewing distance. */
  contains({ lon, lat }: LonLat): boolean {
    const place = this.place.peek();
    if (!place) return false;
    const east = (((lon - place.lon + 540) % 360) - 180) * Math.cos((lat * Math.PI) / 180);
    return METRES_PER_DEGREE * Math.hypot(east, lat - place.lat) < place.distance / 2;
  }

  nameAt(at: LonLat): string | undefined {
    const place = this.place.peek();
    return place?.isNamed && this.contains(at) ? place.name : undefined;
  }
}
