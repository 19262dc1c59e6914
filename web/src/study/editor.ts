import type { App } from "../app";
import { cornersOf, type Sketch, SUN, WHITE } from "../controls/sketch";
import type { Located, Point } from "../core";
import { showError } from "../page";
import type { Edit, LonLat, Outline, State } from "../state";
import { pixelsApart } from "./outline";
import type { Thing } from "./results";

type List = "buildings" | "trees" | "models" | "edits";
const LISTS = { drawn: "buildings", tree: "trees", model: "models" } as const;
/** A finger's reach. */
const HANDLE_PX = 16;

/** The thing of the proposal that is chosen, and what can be done to it. */
export class Editor {
  private chosen: { list: List; index: number } | "plan" | undefined;
  /** The chosen one of the data's buildings, which may have no edit yet. */
  existing: Thing | undefined;

  constructor(private readonly app: App) {}

  choose(chosen: Editor["chosen"], existing?: Thing): void {
    [this.chosen, this.existing] = [chosen, existing];
    this.app.refresh();
  }

  /** Tells one choice from another. */
  get key(): string {
    return typeof this.chosen === "object" ? `${this.chosen.list} ${this.chosen.index}` : (this.chosen ?? "");
  }

  async click(point: Point): Promise<void> {
    const thing = (await this.app.caster.pick(point).catch(showError))?.thing;
    if (!thing || thing.kind === "terrain") this.choose(undefined);
    else if (thing.kind === "building") this.choose({ list: "edits", index: thing.index }, thing);
    else this.choose({ list: LISTS[thing.kind], index: thing.index });
  }

  entry<Name extends List>(list: Name): State[Name][number] | undefined {
    return typeof this.chosen === "object" && this.chosen.list === list
      ? this.app.state[list][this.chosen.index]
      : undefined;
  }

  get plan(): State["plan"] {
    return this.chosen === "plan" ? this.app.state.plan : null;
  }

  get movable(): boolean {
    return this.handles().length > 0;
  }

  add<Name extends List>(list: Name, entry: Partial<State[Name][number]>): void {
    const entries = this.app.state[list];
    if (this.app.edit({ [list]: [...entries, entry], proposal: true }))
      this.choose({ list, index: entries.length }, list === "edits" ? this.existing : undefined);
  }

  change<Name extends List>(list: Name, partial: Partial<State[Name][number]>, gesture?: unknown): void {
    const chosen = this.entry(list);
    this.app.edit(
      { [list]: this.app.state[list].map((entry) => (entry === chosen ? { ...entry, ...partial } : entry)) },
      gesture,
    );
  }

  changeExisting(partial: Partial<Edit>): void {
    const [lon = 0, lat = 0] = this.existing?.inside ?? [];
    if (this.entry("edits")) this.change("edits", partial);
    else this.add("edits", { lon, lat, ...partial });
  }

  remove(): void {
    const { chosen, app } = this;
    if (chosen === "plan") app.edit({ plan: null });
    else if (chosen && this.entry(chosen.list))
      app.edit({ [chosen.list]: app.state[chosen.list].toSpliced(chosen.index, 1) });
    this.choose(undefined);
  }

  /** The first moves the whole, and each of the others a corner. */
  private handles(): LonLat[] {
    const corners = cornersOf(this.entry("buildings")?.footprint ?? []);
    const mean = (axis: keyof LonLat) => corners.reduce((sum, corner) => sum + corner[axis] / corners.length, 0);
    const single = this.entry("trees") ?? this.entry("models") ?? this.plan;
    if (single) return [{ lon: single.lon, lat: single.lat }];
    return corners.length > 0 ? [{ lon: mean("lon"), lat: mean("lat") }, ...corners] : [];
  }

  private moveHandle(index: number, to: LonLat, gesture?: unknown): void {
    const [building, from] = [this.entry("buildings"), this.handles()[index]];
    const { lon, lat } = to;
    if (!from) return;
    if (this.plan) this.app.edit({ plan: { lon, lat } }, gesture);
    else if (!building) this.change(this.entry("trees") ? "trees" : "models", { lon, lat }, gesture);
    else if (index > 0)
      this.change("buildings", { footprint: building.footprint.with(index - 1, [lon, lat]) }, gesture);
    else {
      const moved = (ring: Outline): Outline =>
        ring.map(([x, y]) => [Number((x + lon - from.lon).toFixed(8)), Number((y + lat - from.lat).toFixed(8))]);
      this.change("buildings", { footprint: moved(building.footprint), holes: building.holes.map(moved) }, gesture);
    }
  }

  nudge(eastM: number, northM: number): void {
    const [middle] = this.handles();
    if (middle) this.moveHandle(0, this.app.core.beside(middle, eastM, northM));
  }

  grab(point: Point): ((to: Point) => void) | undefined {
    const { core } = this.app;
    const reaches = core.project(this.handles()).map((at) => (at ? pixelsApart(at, point) : Number.POSITIVE_INFINITY));
    const index = reaches.indexOf(Math.min(...reaches, HANDLE_PX));
    if (index < 0) return undefined;
    return (to) => {
      const ground = core.groundAt(...to);
      if (ground) this.moveHandle(index, ground, point);
    };
  }

  paint(sketch: Sketch): void {
    const [handles, edit] = [this.handles(), this.entry("edits")];
    const outline: Located[] = this.existing ? cornersOf(this.existing.outline ?? []) : handles.slice(1);
    if (outline.length > 0) sketch.ring(outline, WHITE);
    else if (edit) sketch.dot(sketch.core.project([{ lon: edit.lon, lat: edit.lat }])[0], WHITE, 5);
    for (const [i, at] of sketch.core.project(handles).entries())
      sketch.dot(at, i === 0 ? SUN : WHITE, i === 0 ? 8 : 5);
  }
}
