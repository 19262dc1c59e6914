import type { Core, ShadowControl } from "../core";
import { create } from "../page";
import type { Shadows, State } from "../state";
import { t } from "../words";
import { type Input, inputFor, type Value } from "./inputs";
import type { Apply } from "./lab";

const LABELS: Record<keyof Shadows, string> = {
  technique: t("Technique"),
  filter: t("Filter"),
  prefilter: t("Prefilter"),
  bleed: t("Bleed cut"),
  soft: t("Soft rays"),
  splits: t("Splits"),
  lambda: "λ",
  cascades: t("Cascades"),
  mapSize: t("Map size"),
  depthBits: t("Depth bits"),
  fit: t("Fit to volumes"),
  faces: t("Faces drawn"),
  constantBias: t("Constant bias"),
  slopeBias: t("Slope bias"),
  normalBias: t("Normal offset"),
  planeBias: t("Plane bias"),
  normalShading: t("Normal shading"),
  darkness: t("Darkness"),
  maxDistance: t("Max. distance"),
  terrain: t("Terrain"),
  buildings: t("Buildings"),
};

const GROUPS = ["shadows", "compare"] as const;
type Group = (typeof GROUPS)[number];

/** Fills a table with a row for each setting and a column for each side, and returns what brings it up to date. */
export function connectSettings(table: HTMLElement, core: Core, apply: Apply): (state: State) => void {
  /** What the change leaves unread goes back to its default, and the panel says so. */
  const change = (group: Group, name: keyof Shadows, value: Value) => {
    let next: Record<string, unknown> = { ...core.get()[group], [name]: value };
    const reset: string[] = [];
    for (;;) {
      const controls = core.shadowControls(next);
      const isStale = (c: ShadowControl) => c.unread && c.name !== name && next[c.name] !== c.fallback;
      const stale = typeof controls === "string" ? undefined : controls.find(isStale);
      if (!stale) break;
      next = { ...next, [stale.name]: stale.fallback };
      reset.push(t("{name} was reset: {reason}.", { name: LABELS[stale.name], reason: stale.unread }));
    }
    apply({ [group]: next }, reset.join(" "));
  };

  const rows = (core.shadowControls({}) as ShadowControl[]).map((control) => {
    const label = LABELS[control.name];
    const inputs = GROUPS.map((group) => {
      const input = inputFor(control, (value) => change(group, control.name, value));
      input.parts.forEach((part, index) => {
        part.ariaLabel = `${label}${index > 0 ? t(" values") : ""}${group === "compare" ? t(", right") : ""}`;
      });
      return input;
    });
    const cells = inputs.map(({ parts }) => create("td", {}, create("div", {}, ...parts)));
    const row = create("tr", {}, create("th", { scope: "row" }, label), ...cells);
    table.append(row);
    return { row, inputs };
  });

  return (state) => {
    const sides = GROUPS.flatMap((group) => state[group] ?? []).map((side) => ({
      side,
      controls: core.shadowControls(side) as ShadowControl[],
    }));
    rows.forEach(({ row, inputs }, index) => {
      row.hidden = sides.every(({ controls }) => controls[index]?.unread);
      sides.forEach(({ side, controls }, column) => {
        const [{ name, unread }, input] = [controls[index] as ShadowControl, inputs[column] as Input];
        input.show(side[name]);
        for (const part of input.parts) Object.assign(part, { disabled: unread !== "", title: unread });
      });
    });
  };
}
