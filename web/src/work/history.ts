import type { Core } from "../core";
import type { PartialState, State } from "../state";

const MOST_STEPS = 200;

/** The user's edits, to undo and redo. Each step holds the fields that it replaced. */
export class History {
  readonly done: PartialState[] = [];
  readonly undone: PartialState[] = [];
  private gesture: unknown;

  constructor(private readonly core: Core) {}

  /** Returns what is wrong with a change, or makes it. Changes in a row with one gesture are one step. */
  edit(partial: PartialState, gesture?: unknown): string | null {
    const before = this.present(partial);
    const problem = this.core.set(partial);
    if (problem) return problem;
    if (gesture === undefined || gesture !== this.gesture) this.remember(before);
    this.gesture = gesture;
    return null;
  }

  /** Notes a change that was made in another way. */
  remember(before: PartialState): void {
    this.done.push(before);
    this.done.splice(0, this.done.length - MOST_STEPS);
    this.undone.length = 0;
  }

  undo(): void {
    this.move(this.done, this.undone);
  }

  redo(): void {
    this.move(this.undone, this.done);
  }

  private move(from: PartialState[], to: PartialState[]): void {
    const step = from.pop();
    if (!step) return;
    to.push(this.present(step));
    this.gesture = undefined;
    this.core.set(step);
  }

  private present(fields: PartialState): PartialState {
    const state = this.core.get();
    return Object.fromEntries(Object.keys(fields).map((name) => [name, state[name as keyof State]]));
  }
}
