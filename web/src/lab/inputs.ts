import type { ShadowControl } from "../core";
import { create } from "../page";

export type Value = string | number | boolean | number[];

/** The elements that edit one value. */
export interface Input {
  parts: (HTMLInputElement | HTMLSelectElement)[];
  show(value: Value): void;
}

type Change = (value: Value) => void;

function selectInput(choices: string[], change: Change): Input {
  const select = create("select", {}, ...choices.map((choice) => new Option(choice)));
  select.onchange = () => change(/^\d+$/.test(select.value) ? Number(select.value) : select.value);
  return { parts: [select], show: (value) => Object.assign(select, { value }) };
}

function numberInput(limits: { low?: number; high?: number }, change: Change): Input {
  const step = limits.high !== undefined && limits.high <= 1 ? "0.05" : "any";
  const field = create("input", {
    type: "number",
    step,
    min: String(limits.low ?? ""),
    max: String(limits.high ?? ""),
  });
  field.onchange = () => change(field.valueAsNumber);
  return { parts: [field], show: (value) => Object.assign(field, { value }) };
}

function switchInput(change: Change): Input {
  const box = create("input", { type: "checkbox" });
  box.onchange = () => change(box.checked);
  return { parts: [box], show: (value) => Object.assign(box, { checked: Boolean(value) }) };
}

/** A switch, and the strength that it switches on. */
function biasInput(control: ShadowControl, change: Change): Input {
  const both = [switchInput((on) => change(Number(on))), numberInput(control, change)];
  return {
    parts: both.flatMap(({ parts }) => parts),
    show(value) {
      for (const input of both) input.show(value);
    },
  };
}

/** A scheme, or distances between commas. */
function splitsInput(control: ShadowControl, change: Change): Input {
  const EXPLICIT = "distances";
  const scheme = selectInput([...control.choices, EXPLICIT], (value) =>
    change(value === EXPLICIT ? [30, 150, 800] : value),
  );
  const distances = create("input", { type: "text", className: "distances" });
  distances.onchange = () =>
    change(
      distances.value
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(Number),
    );
  return {
    parts: [...scheme.parts, distances],
    show(value) {
      scheme.show(Array.isArray(value) ? EXPLICIT : value);
      Object.assign(distances, { hidden: !Array.isArray(value), value });
    },
  };
}

export function inputFor(control: ShadowControl, change: Change): Input {
  if (control.name === "splits") return splitsInput(control, change);
  if (control.name.endsWith("Bias")) return biasInput(control, change);
  if (control.choices.length > 0) return selectInput(control.choices, change);
  return typeof control.fallback === "boolean" ? switchInput(change) : numberInput(control, change);
}
