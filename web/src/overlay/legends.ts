/** Legends, captions and credits, for both the page and a screenshot. */
import { SHADOW_LABELS } from "../app/validation";
import type { Core, ShadowControl } from "../bridge/core";
import type { Config } from "../config";
import * as format from "../format";
import type { Scene, Shadows, Stats } from "../state";
import { t, translated } from "../words";

export interface ColourLegend {
  title: string;
  colours: string[];
  /** Evenly spaced along the colours. */
  ticks: string[];
  note: string;
}

const RED_TO_BLUE = ["#d91a1a", "#f2f2f2", "#1a59e6"];

function hoursLegend({ view, study }: Scene, hours: Stats["hours"], today: string): ColourLegend {
  const notes = [
    `${format.period({ ...study, minSpell: 0 }, today)}.`,
    view === "hours" &&
      study.threshold > 0 &&
      t("The line is at {hours}.", { hours: format.duration(study.threshold) }),
    study.minSpell > 0 && t("The map counts short spells too; a plot and marked points do not."),
  ];
  const ticks = hours ? [hours.low, (hours.low + hours.high) / 2, hours.high] : [];
  return {
    title: view === "lost" ? t("Hours lost a day") : t("Sun hours a day"),
    colours: hours?.colors ?? [],
    ticks: ticks.map((at) => format.duration(at)),
    note: notes.filter(Boolean).join(" "),
  };
}

export function legendOf(scene: Scene, hours: Stats["hours"], today: string): ColourLegend | undefined {
  if (scene.view === "hours" || scene.view === "lost") return hoursLegend(scene, hours, today);
  if (scene.view === "errors") {
    const note = t("Red lacks shade, and blue has too much. Pale is one pixel out.");
    return { title: t("Against ray trace"), colours: RED_TO_BLUE, ticks: [], note };
  }
  if (scene.view !== "texels") return undefined;
  const note = t("Red is ⅛ of a texel to a pixel, white is 1 and blue is 8. Grey reads no map.");
  return { title: t("Texels per pixel"), colours: RED_TO_BLUE, ticks: ["⅛", "1", "8"], note };
}

export function mapWarning(hours: Stats["hours"]): string {
  if (hours?.incomplete) return t("Some data did not load or was left out, so this map may show too much sun.");
  if (!hours?.coarse) return "";
  return t("The ground here is only the coarse globe, so nearby hills are missing and the sun may be far less.");
}

/** Names one side of a comparison by its technique and filter, and by each other setting that the sides differ in. */
export function sideCaption(core: Core, side: Shadows, other: Shadows): string[] {
  const controls = core.shadowControls(side) as ShadowControl[];
  const isTraced = controls.some(({ name, unread }) => name === "filter" && unread);
  const names = controls.flatMap(({ name, unread }) =>
    ["technique", "filter", "soft"].includes(name) || (isTraced && unread) ? [] : name,
  );
  const wordFor = (value: unknown) => (typeof value === "boolean" ? (value ? t("on") : t("off")) : String(value));
  const differing = names.filter((name) => String(side[name]) !== String(other[name]));
  const kind = isTraced ? [side.technique, ...(side.soft ? ["soft"] : [])] : [side.technique, side.filter];
  return [kind.join(" · "), ...differing.map((name) => `${SHADOW_LABELS[name]} ${wordFor(side[name])}`)];
}

export function credits({ credits: lines }: Config): string {
  return lines.map(translated).join(" · ");
}
