import { batch, signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import type { Core, Point } from "../bridge/core";
import type { Config } from "../config";
import type { Options } from "../options";
import { showNotice, smoothly } from "../page";
import type { Panel } from "../panels/panel";
import type { Sketch } from "../picture/sketch";
import type { Gnomon, PartialState, Scene } from "../state";
import type { Caster } from "../study/caster";
import { Player } from "../tour/player";
import { t } from "../words";
import type { Change } from "../work/edits";
import type { Files } from "../work/files";
import type { Link } from "../work/link";
import { arriving, displacedBy, leaving } from "../work/views";
import { Store } from "./store";
import { Sweep } from "./sweep";
import { type Sought, Visited } from "./visited";

/** What a click on the globe does for now. */
export interface Tool {
  hint: string;
  click(point: Point): void;
  /** Those that take many clicks end with this. */
  finish?(): void;
  /** One whose clicks are not yet edits takes them back itself. */
  undo?(): void;
  redo?(): void;
  paint?(sketch: Sketch): void;
}

export interface Services {
  core: Core;
  gnomon: Gnomon;
  config: Config;
  options: Options;
  files: Files;
  caster: Caster;
  link: Link;
}

/** What the page's controls share. Each shows a function of its signals, and of the store's. */
export class App implements Services {
  readonly core: Core;
  readonly gnomon: Gnomon;
  readonly config: Config;
  readonly options: Options;
  readonly files: Files;
  readonly caster: Caster;
  readonly link: Link;

  readonly store: Store;
  readonly player: Player;
  readonly sweep: Sweep;
  readonly visited: Visited;
  /** Those that the URL's controls allow. */
  readonly panels: Panel[];
  readonly panel = signal<Panel | undefined>(undefined);
  readonly tool = signal<Tool | undefined>(undefined);
  readonly dialog = signal<ComponentChild>(null);

  constructor(services: Services, panels: Panel[]) {
    this.core = services.core;
    this.gnomon = services.gnomon;
    this.config = services.config;
    this.options = services.options;
    this.files = services.files;
    this.caster = services.caster;
    this.link = services.link;
    this.store = new Store(this.core);
    this.player = new Player(this.core, this.store, this.files);
    this.sweep = new Sweep(this.core, this.store);
    this.visited = new Visited(this.store);
    this.panels = panels.filter(({ needs }) => needs.every((control) => this.options.controls.has(control)));
    if (this.store.scene.value.spot) this.open("point");
  }

  /** Makes a change as a step that can be undone, or shows why not. */
  edit(change: Change, gesture?: unknown): void {
    const problem = this.store.edit(change, gesture);
    if (problem) showNotice(problem);
  }

  undo(): void {
    const { undo } = this.tool.value ?? {};
    if (undo) undo();
    else this.store.undo();
  }

  redo(): void {
    const { redo } = this.tool.value ?? {};
    if (redo) redo();
    else this.store.redo();
  }

  /** A click goes to the tool, else to the open panel, else to the first panel that takes clicks. */
  click(point: Point): void {
    const tool = this.tool.value;
    const panel = this.panel.value?.click ? this.panel.value : this.panels.find(({ name }) => name === "point");
    if (tool) tool.click(point);
    else panel?.click?.(this, point);
  }

  grab(point: Point): ((to: Point) => void) | undefined {
    return this.tool.value ? undefined : this.panel.value?.grab?.(this, point);
  }

  open(name: string | undefined): void {
    batch(() => {
      this.panel.value = this.panels.find((panel) => panel.name === name);
      this.tool.value = undefined;
    });
  }

  /** Flies to a place that was searched for, at the same time of day. */
  visit(place: Sought): void {
    const { lon, lat, height, distance } = place;
    this.leaveView();
    this.visited.set(place);
    const { spot } = this.store.scene.value;
    if (spot && !this.visited.holds(spot)) this.store.set({ spot: null });
    this.core.visit({ lon, lat, height, distance }, smoothly(), true);
  }

  /** Goes to one of the views that the server offers. The first, which the page opens with, replaces the work. */
  showView(view: PartialState): void {
    const { camera, time, ...content } = view;
    const isFirst = view === this.config.views[0]?.state;
    const own = { ...this.store.scene.value, ...this.leavingFields() } as Scene;
    const displaced = displacedBy(own, isFirst ? content : { tour: content.tour });
    const question = t("This view has its own proposal or tour. Replace yours with it?");
    if (Object.keys(displaced).length > 0 && !confirm(question)) return;
    const gesture = {};
    this.leaveView(gesture);
    this.store.set({ spot: null, ...(time && { time }) });
    this.edit({ fields: isFirst ? content : arriving(own, content) }, gesture);
    if (!isFirst) this.link.aside = displaced;
    if (content.tour?.stops?.length) this.player.play(0);
    else this.core.flyTo(camera, smoothly());
  }

  /** Takes away what a named view brought, and gives back what that replaced. */
  leaveView(gesture?: unknown): void {
    this.edit({ fields: this.leavingFields() }, gesture);
    this.forgetView();
  }

  /** Forgets what belongs to the place or the scene that is being left. */
  forgetView(): void {
    this.link.aside = {};
    this.tool.value = undefined;
    this.player.rewind();
    this.visited.set(undefined);
  }

  private leavingFields(): PartialState {
    // What the first view has is what the page opens with, and stays.
    const views = this.config.views.slice(1).map(({ state }) => state);
    return leaving(this.store.scene.value, views, this.link.aside);
  }
}
