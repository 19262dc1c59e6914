import { batch, computed, signal } from "@preact/signals";
import type { Core } from "../bridge/core";
import { isSame } from "../json";
import type { PartialState, Scene, State } from "../state";
import type { Change } from "../work/edits";
import { afterRedo, afterUndo, NO_HISTORY, recorded, type Step } from "../work/history";
import { type Selection, selected } from "../work/selection";
import { localiseError } from "./validation";

/** While only the camera moves, the day is worked out no more often than this. */
const DAY_INTERVAL_MS = 250;

/** Reuses the old value of each unchanged field, so that `===` tells whether a field has changed. */
function sceneOf({ camera: _camera, time: _time, sun: _sun, ...scene }: State, last?: Scene): Scene {
  const names = Object.keys(scene) as (keyof Scene)[];
  const unchanged = names.filter((name) => last && isSame(last[name], scene[name]));
  return { ...scene, ...Object.fromEntries(unchanged.map((name) => [name, last?.[name]])) };
}

/** Mirrors the viewer's state as signals, and keeps the undo history. The viewer is the source of truth. */
export class Store {
  readonly scene;
  readonly viewSettings;
  readonly day;
  readonly stats;
  /** The place in view. It is updated every DAY_INTERVAL_MS at most. */
  readonly place;
  readonly date = computed(() => this.day.value.date);
  readonly time = computed(() => this.viewSettings.value.time);
  readonly placedSun = computed(() => this.viewSettings.value.placedSun);
  /** Counts the frames that the GPU has finished. */
  readonly frames = signal(0);
  readonly selection = signal<Selection | null>(null);
  readonly history = signal(NO_HISTORY);
  private dayTimer = 0;

  constructor(private readonly core: Core) {
    this.scene = signal(sceneOf(core.get()));
    this.viewSettings = signal(core.viewSettings());
    this.day = signal(core.day());
    this.stats = signal(core.stats());
    this.place = signal(core.placeInView());
  }

  /** Reads the viewer's state again. Clears the selection if the selected entry was changed from elsewhere. */
  refresh() {
    batch(() => {
      const before = this.scene.peek();
      const selection = this.selection.peek();
      this.read();
      if (selection && !isSame(selected(before, selection), selected(this.scene.peek(), selection))) {
        this.selection.value = null;
      }
    });
  }

  frameDrawn() {
    batch(() => {
      this.stats.value = this.core.stats();
      this.frames.value++;
    });
  }

  /** Sets fields without an undo step, as for view settings. Returns what is wrong, if anything. */
  set(fields: PartialState): string | null {
    const problem = this.core.set(fields);
    this.refresh();
    return problem && localiseError(problem);
  }

  /** Makes a change as a step that can be undone. Returns what is wrong, if anything. */
  edit({ selection, ...fields }: Change, gesture?: unknown): string | null {
    return batch(() => {
      this.refresh();
      const { points } = this.scene.peek();
      const before = this.stepRestoring(fields);
      const problem = this.core.set(fields);
      if (problem) return localiseError(problem);
      this.read();
      if (!isSame(before.fields, this.stepRestoring(fields).fields)) {
        // The viewer updates the points' anchors when buildings change, so undo must restore the points too.
        const reanchored = points !== this.scene.peek().points && { points };
        const step = { ...before, fields: { ...before.fields, ...reanchored } };
        this.history.value = recorded(this.history.peek(), step, gesture);
      }
      if (selection !== undefined) this.selection.value = selection;
      return null;
    });
  }

  undo() {
    this.applyStep(this.history.peek().done.at(-1), afterUndo);
  }

  redo() {
    this.applyStep(this.history.peek().undone.at(-1), afterRedo);
  }

  private applyStep(step: Step | undefined, after: typeof afterUndo) {
    if (!step) return;
    batch(() => {
      this.refresh();
      this.history.value = after(this.history.peek(), this.stepRestoring(step.fields));
      this.core.set(step.fields);
      this.read();
      this.selection.value = step.selection;
    });
  }

  /** Returns the undo step that restores the present values of some fields. */
  private stepRestoring(fields: PartialState): Step {
    const names = Object.keys(fields) as (keyof State)[];
    const scene = this.scene.peek();
    const state: Partial<State> = names.every((name) => name in scene) ? scene : this.core.get();
    return { fields: Object.fromEntries(names.map((name) => [name, state[name]])), selection: this.selection.peek() };
  }

  private read() {
    const before = this.viewSettings.peek();
    const viewSettings = this.core.viewSettings();
    if (viewSettings.revision !== before.revision) this.scene.value = sceneOf(this.core.get(), this.scene.peek());
    if (!isSame(viewSettings, before)) this.viewSettings.value = viewSettings;
    this.stats.value = this.core.stats();
    if (viewSettings.time !== before.time) this.readDay();
    this.dayTimer ||= setTimeout(() => {
      this.dayTimer = 0;
      this.readDay();
      this.place.value = this.core.placeInView();
    }, DAY_INTERVAL_MS);
  }

  private readDay() {
    const day = this.core.day();
    if (!isSame(day, this.day.peek())) this.day.value = day;
  }
}
