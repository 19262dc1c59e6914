/** The controls of one shadow setting. */

import type { ShadowControl } from "../../bridge/core";
import { useDraft } from "../../ui/draft";
import { Checkbox, Select } from "../../ui/fields";
import { t } from "../../words";

export type Value = string | number | boolean | number[];

interface Props {
  control: ShadowControl;
  value: Value;
  label: string;
  /** Why it has no effect, or "". */
  unread: string;
  change(value: Value): undefined;
}

const EXPLICIT = "distances";

function attributesOf({ label, unread }: Props) {
  return { "aria-label": label, title: unread, disabled: unread !== "" };
}

function ChoiceInput(props: Props & { choices: string[] }) {
  const choices = Object.fromEntries(props.choices.map((choice) => [choice, choice]));
  const choose = (text: string) => props.change(Number(text) || text);
  return <Select {...attributesOf(props)} choices={choices} value={String(props.value)} write={choose} />;
}

function Switch(props: Props) {
  return <Checkbox {...attributesOf(props)} value={Boolean(props.value)} write={props.change} />;
}

function NumberInput(props: Props) {
  const { min, max } = props.control;
  const draft = useDraft({ value: String(props.value), write: (text) => props.change(Number.parseFloat(text)) });
  const step = max <= 1 ? 0.05 : "any";
  return <input {...attributesOf(props)} {...draft.props} data-edits type="number" step={step} min={min} max={max} />;
}

function Distances(props: Props) {
  const write = (text: string) => props.change((text.match(/[^\s,;]+/g) ?? []).map(Number));
  const draft = useDraft({ value: String(props.value), write });
  return <input {...attributesOf(props)} {...draft.props} data-edits type="text" class="distances" />;
}

export function SettingInput(props: Props & { labelSuffix: string }) {
  const { control, value, change, labelSuffix } = props;
  const first = { ...props, label: props.label + labelSuffix };
  const second = { ...props, label: props.label + t(" values") + labelSuffix };
  if (control.name === "splits") {
    const choose = (scheme: Value) => change(scheme === EXPLICIT ? [30, 150, 800] : scheme);
    const isExplicit = Array.isArray(value);
    return (
      <>
        <ChoiceInput
          {...first}
          choices={[...control.choices, EXPLICIT]}
          value={isExplicit ? EXPLICIT : value}
          change={choose}
        />
        {isExplicit && <Distances {...second} />}
      </>
    );
  }
  if (control.name.endsWith("Bias")) {
    return (
      <>
        <Switch {...first} change={(on) => change(Number(on))} />
        <NumberInput {...second} />
      </>
    );
  }
  if (control.choices.length > 0) return <ChoiceInput {...first} choices={control.choices} />;
  return typeof control.fallback === "boolean" ? <Switch {...first} /> : <NumberInput {...first} />;
}
