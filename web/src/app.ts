import type { Config } from "./config";
import type { Sketch } from "./controls/sketch";
import type { Core, Day, Point } from "./core";
import type { Options } from "./options";
import { showNotice } from "./page";
import type { Gnomon, PartialState, State } from "./state";
import type { Caster } from "./study/caster";
import type { Files } from "./work/files";
import { History } from "./work/history";
import type { Link } from "./work/link";

/** What a click on the globe does for now. */
export interface Tool {
  hint: string;
  click(point: Point): void;
  /** Those that take many clicks end with this. */
  finish?(): void;
  paint?(sketch: Sketch): void;
}

export type PanelName = "point" | "map" | "design" | "tour" | "menu" | "lab";

type Listener = () => void;

/** While only the camera moves, the day is worked out no more often than this. */
const DAY_INTERVAL_MS = 250;

/** What the page's controls share. */
export class App {
  /** Its camera and its time are not kept up to date: ask the core for those. */
  state: State;
  day: Day;
  panel: PanelName | undefined;
  tool: Tool | undefined;
  /** The name of the place that was last searched for. */
  visited: { name: string; lon: number; lat: number } | undefined;
  readonly history: History;
  readonly painters: ((sketch: Sketch) => void)[] = [];
  /** Called when any of the above changes, but for the time within a day. */
  readonly refreshers: Listener[] = [];
  /** Called for each change, that of the camera too. */
  readonly movers: Listener[] = [];
  readonly frameWatchers: Listener[] = [];
  /** May take a press on the globe for a drag, and return what follows the pointer. */
  grab: ((point: Point) => ((to: Point) => void) | undefined) | undefined;
  /** What a click does when there is no tool, by the panel that is open. */
  readonly clicks: Partial<Record<PanelName, (point: Point) => void>> = {};

  private seen = { time: "", revision: -1 };
  private dayTimer = 0;

  constructor(
    readonly core: Core,
    readonly gnomon: Gnomon,
    readonly config: Config,
    readonly options: Options,
    readonly files: Files,
    readonly caster: Caster,
    readonly link: Link,
  ) {
    this.history = new History(core);
    this.state = core.get();
    this.day = core.day();
  }

  changed(): void {
    const [before, now] = [this.seen, this.core.outlook()];
    const revised = now.revision !== before.revision;
    this.seen = now;
    if (revised) this.state = this.core.get();
    if (now.time === before.time) {
      this.dayTimer ||= setTimeout(() => {
        this.dayTimer = 0;
        this.update(false, true);
      }, DAY_INTERVAL_MS);
    }
    this.update(revised, now.time !== before.time);
  }

  private update(revised: boolean, newDay: boolean): void {
    const { date } = this.day;
    if (newDay) this.day = this.core.day();
    if (revised || date !== this.day.date) this.refresh();
    for (const listener of this.movers) listener();
  }

  refresh(): void {
    for (const listener of this.refreshers) listener();
  }

  /** Calls a listener now, and at each refresh. */
  watch(listener: Listener): void {
    this.refreshers.push(listener);
    listener();
  }

  /** Sets some fields, or shows why not. */
  set(partial: PartialState): boolean {
    return this.report(this.core.set(partial));
  }

  /** The same, as a step that can be undone. */
  edit(partial: PartialState, gesture?: unknown): boolean {
    return this.report(this.history.edit(partial, gesture));
  }

  private report(problem: string | null): boolean {
    if (problem) showNotice(problem);
    this.state = this.core.get();
    this.refresh();
    return !problem;
  }

  click(point: Point): void {
    (this.tool?.click ?? this.clicks[this.panel ?? "point"] ?? this.clicks.point)?.(point);
  }

  open(panel: PanelName | undefined): void {
    [this.panel, this.tool] = [panel, undefined];
    this.refresh();
  }

  use(tool: Tool | undefined): void {
    this.tool = tool;
    this.refresh();
  }
}
