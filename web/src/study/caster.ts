import { zoneAt } from "../bridge/zones";
import type { Config } from "../config";
import type { LonLat, Scene, State, SunQuestion } from "../state";
import { Lane } from "../worker/lane";

/** Long enough to keep its tiles from one question to the next. */
const LINGER_MS = 120_000;

/** The part of a state that stops rays. */
export function obstacles({ proposal, buildings, trees, edits, models }: Scene) {
  return { proposal, buildings, trees, edits, models };
}

/** What a question about the proposal's before and after depends on. */
export function bothSides({ buildings, trees, edits, models, study }: Scene): unknown[] {
  return [buildings, trees, edits, models, study];
}

/** Puts questions to the ray caster, about the state as it is when they are asked. A long one holds up no click. */
export class Caster {
  private readonly quick: Lane;
  private readonly slow: Lane;

  constructor(
    private readonly state: () => State,
    private readonly config: Config,
    files: Map<string, Blob>,
  ) {
    this.quick = new Lane(files, LINGER_MS);
    this.slow = new Lane(files, LINGER_MS);
  }

  private async about(place: LonLat | undefined) {
    const state = this.state();
    const { time, study, points, plot } = state;
    return {
      state: JSON.stringify({ ...obstacles(state), time, study, points, plot }),
      version: this.config.version,
      coverage: this.config.coverage,
      zone: place ? await zoneAt(this.config, place) : "UTC",
    };
  }

  async pick(ray: number[]) {
    return this.quick.run("pick", { ...(await this.about(undefined)), ray });
  }

  async resolve(places: LonLat[]) {
    return this.quick.run("resolve", { ...(await this.about(undefined)), places });
  }

  private async aboutSpot({ date = "", year = false, ...spot }: SunQuestion) {
    const good = Math.abs(spot.lon) <= 180 && Math.abs(spot.lat) <= 90; // else the worker names the field
    return { ...(await this.about(good ? spot : undefined)), spot, date, year };
  }

  async point(question: SunQuestion) {
    return (question.year ? this.slow : this.quick).run("point", await this.aboutSpot(question));
  }

  async horizon(question: SunQuestion) {
    return this.slow.run("horizon", await this.aboutSpot(question));
  }

  async table(progress?: (share: number) => void) {
    return this.slow.run("table", await this.about(this.state().points[0]), progress);
  }

  async plot(progress?: (share: number) => void) {
    const [corner] = this.state().plot?.outline ?? [];
    return this.slow.run("plot", await this.about(corner && { lon: corner[0], lat: corner[1] }), progress);
  }

  /** Fails the questions that are under way. */
  cancel(): void {
    for (const lane of [this.quick, this.slow]) if (lane.busy) lane.stop(new DOMException("", "AbortError"));
  }

  /** The same, and frees the workers. */
  close(): void {
    for (const lane of [this.quick, this.slow]) lane.stop(new DOMException("", "AbortError"));
  }
}
