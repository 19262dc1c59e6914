/** The parts that panels are made of. */
import type { App } from "../app";
import { type Icon, icon } from "../icons";
import { create } from "../page";

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return create("button", { type: "button", className, onclick }, label);
}

export function iconButton(name: Icon, label: string, onclick: () => void): HTMLButtonElement {
  return create("button", { type: "button", className: "round", ariaLabel: label, title: label, onclick }, icon(name));
}

export function row(...children: (Node | string)[]): HTMLElement {
  return create("div", { className: "row" }, ...children);
}

export function grid(...children: Node[]): HTMLElement {
  return create("div", { className: "grid" }, ...children);
}

export function note(text = ""): HTMLElement {
  return create("p", { className: "note" }, text);
}

export function section(title: string, ...children: Node[]): HTMLElement {
  return create("section", {}, create("h3", {}, title), ...children);
}

export function facts(...pairs: [string, string][]): HTMLElement {
  return create("dl", {}, ...pairs.flatMap(([name, value]) => [create("dt", {}, name), create("dd", {}, value)]));
}

/** The first cell of each row heads it. */
export function table(heads: string[], rows: (Node | string)[][]): HTMLElement {
  const line = (cells: (Node | string)[]) =>
    create(
      "tr",
      {},
      ...cells.map((cell, i) => (i === 0 ? create("th", { scope: "row" }, cell) : create("td", {}, cell))),
    );
  const head = create(
    "tr",
    {},
    ...heads.map((text) => (text ? create("th", { scope: "col" }, text) : create("td", {}))),
  );
  return create("table", { className: "figures" }, create("thead", {}, head), create("tbody", {}, ...rows.map(line)));
}

type Read<T> = () => T | undefined;
type Write<T> = (value: T) => void;

/** Makes labelled inputs that follow the state. One whose value is undefined is hidden. */
export class Fields {
  constructor(private readonly app: App) {}

  private bind<T>(label: string, input: HTMLInputElement | HTMLSelectElement, read: Read<T>, show: Write<T>) {
    const whole = create("label", { className: "field" }, create("span", {}, label), input);
    let typing = false;
    input.addEventListener("input", () => {
      typing = true;
    });
    for (const end of ["change", "blur"]) {
      input.addEventListener(end, () => {
        typing = false;
      });
    }
    this.app.watch(() => {
      const value = read();
      whole.hidden = value === undefined;
      if (value !== undefined && !typing) show(value);
    });
    return whole;
  }

  /** A value of null shows the placeholder. */
  number(
    label: string,
    [min, max]: [number, number],
    read: Read<number | null>,
    write: Write<number>,
    placeholder = "",
  ): HTMLElement {
    const input = create("input", { type: "number", step: "any", min: String(min), max: String(max), required: true });
    input.placeholder = placeholder;
    const whole = this.bind(label, input, read, (value) => {
      const steps = min > 0 && min < 0.01 ? 1e6 : 100;
      input.value = value === null ? "" : String(Math.round(value * steps) / steps);
    });
    input.onchange = () => input.reportValidity() && write(input.valueAsNumber);
    return whole;
  }

  text(label: string, type: "text" | "date" | "time", read: Read<string>, write: Write<string>): HTMLElement {
    const input = create("input", {
      type,
      ...(type === "date" ? { min: "1000-01-01", max: "9999-12-31" } : { maxLength: 60 }),
    });
    const whole = this.bind(label, input, read, (value) => {
      if (input.value !== value) input.value = value;
    });
    input.onchange = () => input.validity.valid && write(input.value);
    return whole;
  }

  choice<T extends string>(label: string, choices: Record<T, string>, read: Read<T>, write: Write<T>): HTMLElement {
    const input = create(
      "select",
      {},
      ...Object.entries<string>(choices).map(([value, text]) => new Option(text, value)),
    );
    const whole = this.bind(label, input, read, (value) => {
      input.value = value;
    });
    input.onchange = () => write(input.value as T);
    return whole;
  }

  flag(label: string, read: Read<boolean>, write: Write<boolean>): HTMLElement {
    const input = create("input", { type: "checkbox" });
    const whole = this.bind(label, input, read, (value) => {
      input.checked = value;
    });
    whole.className = "flag";
    input.onchange = () => write(input.checked);
    return whole;
  }

  /** Buttons of which one is pressed. */
  segments<T extends string>(
    label: string,
    choices: Record<T, string>,
    read: Read<string>,
    write: Write<T>,
  ): HTMLElement {
    const buttons = Object.entries<string>(choices).map(([value, text]) => {
      const one = button(text, () => write(value as T));
      this.app.watch(() => {
        one.ariaPressed = String(read() === value);
      });
      return one;
    });
    return create("div", { className: "segments", role: "group", ariaLabel: label }, ...buttons);
  }

  /** Shows an element only while something holds. */
  when<T extends HTMLElement>(holds: () => unknown, part: T): T {
    this.app.watch(() => {
      part.hidden = !holds();
    });
    return part;
  }
}
