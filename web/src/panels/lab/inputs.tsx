/** The controls of one shadow setting. */
import type { ComponentProps } from "preact";
import { localiseReason, SHADOW_LABELS } from "../../app/validation";
import type { ShadowControl } from "../../bridge/core";
import { type DraftOptions, useDraft } from "../../ui/draft";
import { Checkbox, Select } from "../../ui/fields";
import { t } from "../../words";

export type Value = string | number | boolean | number[];

interface Props {
  control: ShadowControl;
  value: Value;
  labelSuffix: string;
  change(value: Value): undefined;
}

const EXPLICIT = "distances";

function DraftInput({ value, write, ...rest }: DraftOptions & ComponentProps<"input">) {
  return <input {...rest} {...useDraft({ value, write }).props} data-edits />;
}

export function SettingInput({
  control: { name, choices, min, max, fallback, unread },
  value,
  labelSuffix,
  change,
}: Props) {
  const attributes = (part = "") => ({
    "aria-label": SHADOW_LABELS[name] + part + labelSuffix,
    title: localiseReason(unread),
    disabled: unread !== "",
  });
  const select = (texts: string[], shown: Value, write: (text: string) => void) => (
    <Select
      {...attributes()}
      choices={Object.fromEntries(texts.map((text) => [text, text]))}
      value={String(shown)}
      write={write}
    />
  );
  const checkbox = (write: (on: boolean) => void) => (
    <Checkbox {...attributes()} value={Boolean(value)} write={write} />
  );
  const number = (part?: string) => (
    <DraftInput
      {...attributes(part)}
      type="number"
      step={max <= 1 ? 0.05 : "any"}
      min={min}
      max={max}
      value={String(value)}
      write={(text) => change(Number.parseFloat(text))}
    />
  );
  if (name === "splits") {
    const isExplicit = Array.isArray(value);
    const choose = (scheme: string) => change(scheme === EXPLICIT ? [30, 150, 800] : scheme);
    const write = (text: string) => change((text.match(/[^\s,;]+/g) ?? []).map(Number));
    return (
      <>
        {select([...choices, EXPLICIT], isExplicit ? EXPLICIT : value, choose)}
        {isExplicit && (
          <DraftInput {...attributes(t(" values"))} type="text" class="distances" value={String(value)} write={write} />
        )}
      </>
    );
  }
  if (name.endsWith("Bias")) {
    return (
      <>
        {checkbox((on) => change(Number(on)))}
        {number(t(" values"))}
      </>
    );
  }
  if (choices.length > 0) return select(choices, value, (text) => change(Number(text) || text));
  return typeof fallback === "boolean" ? checkbox(change) : number();
}
