import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

/** Sets what was typed, and returns what is wrong with it, if anything. One visit to a field is one gesture. */
export type Write<T> = (value: T, gesture: unknown) => string | null | undefined | Promise<unknown>;

export interface DraftOptions {
  value: string;
  write: Write<string>;
  /** Whether some text is set as it is typed. Other text waits for Enter, or for the focus to leave. */
  isLive?(text: string): boolean;
}

type Field = HTMLInputElement | HTMLTextAreaElement;

/** A date or a time says that it has changed at every key, when it is still half typed. */
const SEGMENTED = ["date", "time"];
/** In a scene so large that an edit takes longer than this, setting each key would hold up the typing. */
const MAX_LIVE_MS = 100;

/**
 * Returns the props of a field that shows a value of the state. While it is typed in, it shows
 * what is typed instead, and nothing judges or replaces that.
 */
export function useDraft({ value, write, isLive }: DraftOptions) {
  const draft = useSignal<string | undefined>(undefined);
  const problem = useSignal("");
  const visit = useRef({ gesture: {}, keyed: false, unwritten: false, isSlow: false }).current;

  const discard = () => {
    draft.value = undefined;
    Object.assign(visit, { gesture: {}, keyed: false, unwritten: false, isSlow: false });
  };
  const tryWrite = (text: string) => {
    const refusal = write(text, visit.gesture);
    visit.unwritten = typeof refusal === "string";
    return typeof refusal === "string" ? refusal : "";
  };
  const finish = (field: Field, leaves: boolean) => {
    // A half-typed date has no value, which is not the same as a field that was cleared.
    const isUnfinished = field.validity.badInput && SEGMENTED.includes(field.type);
    if (visit.unwritten && !isUnfinished) problem.value = tryWrite(field.value);
    if (leaves || !visit.unwritten) discard();
  };

  const props = {
    value: draft.value ?? value,
    "aria-invalid": problem.value !== "" && draft.value !== undefined,
    onInput({ currentTarget: field }: { currentTarget: Field }) {
      problem.value = "";
      visit.unwritten = true;
      const startMs = performance.now();
      const isSegmented = SEGMENTED.includes(field.type);
      if (field.validity.valid && !visit.isSlow && isLive?.(field.value)) tryWrite(field.value);
      visit.isSlow ||= !isSegmented && performance.now() - startMs > MAX_LIVE_MS;
      const followsState = !visit.unwritten && !isSegmented;
      draft.value = followsState ? undefined : field.value;
    },
    onChange({ currentTarget: field }: { currentTarget: Field }) {
      if (!visit.keyed || !SEGMENTED.includes(field.type)) finish(field, false);
    },
    onPointerDown() {
      visit.keyed = false;
    },
    onKeyDown(event: KeyboardEvent & { currentTarget: Field }) {
      const undoes = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
      visit.keyed = true;
      if (event.key === "Enter" && event.currentTarget.type !== "textarea") finish(event.currentTarget, false);
      if (!undoes && event.key !== "Escape") return;
      // What is typed but not set is the last thing that the user did.
      if (visit.unwritten) {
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
