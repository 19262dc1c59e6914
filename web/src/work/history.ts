/** Undo and redo, as pure functions. */
import type { PartialState } from "../state";
import type { Selection } from "./selection";

const MAX_STEPS = 200;

/** What to put back: the fields that an edit replaced, and what was selected then. */
export interface Step {
  fields: PartialState;
  selection: Selection | null;
}

export interface History {
  done: Step[];
  undone: Step[];
  /** The gesture of the last edit, while it may still go on. */
  gesture?: unknown;
}

export const NO_HISTORY: History = { done: [], undone: [] };

/** Notes what an edit replaced. Edits in a row with one gesture, such as a drag, are one step. */
export function recorded(history: History, before: Step, gesture?: unknown): History {
  const last = history.done.at(-1);
  if (last && gesture !== undefined && gesture === history.gesture) {
    const merged = { ...last, fields: { ...before.fields, ...last.fields } };
    return { done: history.done.with(-1, merged), undone: [], gesture };
  }
  return { done: [...history.done, before].slice(-MAX_STEPS), undone: [], gesture };
}

/** The history after undoing its last step. `replaced` has the values that the undo overwrote. */
export function afterUndo({ done, undone }: History, replaced: Step): History {
  return { done: done.slice(0, -1), undone: [...undone, replaced] };
}

export function afterRedo({ done, undone }: History, replaced: Step): History {
  return { done: [...done, replaced], undone: undone.slice(0, -1) };
}
