import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

/** Sets a value, and returns what is wrong with it, if anything. Edits during one focus share a gesture. */
export type Write<T> = (value: T, gesture: unknown) => string | null | undefined | Promise<unknown>;

export interface DraftOptions {
  value: string;
  write: Write<string>;
  /** Whether some text is set as it is typed. Other text waits for Enter, or for the focus to leave. */
  isLive?(text: string): boolean;
}

type Field = HTMLInputElement | HTMLTextAreaElement;

/** The input types that fire `change` at every keystroke, while still half typed. */
const SEGMENTED_TYPES = ["date", "time"];
/** If an edit takes longer than this, as in a very large scene, text is no longer set at each keystroke. */
const MAX_LIVE_MS = 100;

/** What is known from when an input takes the focus until its draft is set or discarded. */
const newSession = () => ({ gesture: {}, keyed: false, unwritten: false, isSlow: false });

/**
 * Returns the props of an input that shows a value of the state. While the user types, it shows the draft instead,
 * which is neither validated nor overwritten.
 */
export function useDraft({ value, write, isLive }: DraftOptions) {
  const draft = useSignal<string>();
  const problem = useSignal("");
  const session = useRef(newSession()).current;

  const discard = () => {
    draft.value = undefined;
    Object.assign(session, newSession());
  };
  const tryWrite = (text: string) => {
    const refusal = write(text, session.gesture);
    session.unwritten = typeof refusal === "string";
    return typeof refusal === "string" ? refusal : "";
  };
  const finish = (field: Field, leaves: boolean) => {
    // A half-typed date has no value, which is not the same as a field that was cleared.
    const isUnfinished = field.validity.badInput && SEGMENTED_TYPES.includes(field.type);
    if (session.unwritten && !isUnfinished) problem.value = tryWrite(field.value);
    if (leaves || !session.unwritten) discard();
  };

  const props = {
    value: draft.value ?? value,
    "aria-invalid": problem.value !== "" && draft.value !== undefined,
    onInput({ currentTarget: field }: { currentTarget: Field }) {
      problem.value = "";
      session.unwritten = true;
      const startMs = performance.now();
      const isSegmented = SEGMENTED_TYPES.includes(field.type);
      if (field.validity.valid && !session.isSlow && isLive?.(field.value)) tryWrite(field.value);
      session.isSlow ||= !isSegmented && performance.now() - startMs > MAX_LIVE_MS;
      const followsState = !session.unwritten && !isSegmented;
      draft.value = followsState ? undefined : field.value;
    },
    onChange({ currentTarget: field }: { currentTarget: Field }) {
      if (!session.keyed || !SEGMENTED_TYPES.includes(field.type)) finish(field, false);
    },
    onPointerDown() {
      session.keyed = false;
    },
    onKeyDown(event: KeyboardEvent & { currentTarget: Field }) {
      const undoes = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
      session.keyed = true;
      if (event.key === "Enter" && event.currentTarget.type !== "textarea") finish(event.currentTarget, false);
      if (!undoes && event.key !== "Escape") return;
      // An unsaved draft is the user's latest action, so this key discards it and does nothing else.
      if (session.unwritten) {
        event.preventDefault();
        event.stopPropagation();
      }
      problem.value = "";
      discard();
    },
    onFocus() {
      problem.value = "";
    },
    onBlur: ({ currentTarget }: { currentTarget: Field }) => finish(currentTarget, true),
  };
  return { props, problem: problem.value };
}
