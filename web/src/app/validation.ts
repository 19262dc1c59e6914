import type { Shadows } from "../state";
import { t, translated } from "../words";

export const SHADOW_LABELS: Record<keyof Shadows, string> = {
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
  ground: t("Ground casts as"),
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

/** The label of a field, by the last part of its path. */
const LABELS: Record<string, string> = {
  ...SHADOW_LABELS,
  name: t("Name"),
  caption: t("Caption"),
  height: t("Height"),
  minHeight: t("The underside"),
  footprint: t("The outline"),
  outline: t("The outline"),
  holes: t("Courtyards"),
  trees: t("Trees"),
  models: t("Models"),
  edits: t("Existing buildings"),
  points: t("Marked points"),
  stops: t("Stops"),
};

/** Translates the reason why a shadow setting has no effect. */
export function localiseReason(reason: string): string {
  const [, name = "", rest] = /^(\w+) (.*)/.exec(reason) ?? [];
  if (rest === "has one map and no splits") return t("{name} has one map and no splits", { name });
  if (rest === "blends its texels before it compares them") {
    return t("{name} blends its texels before it compares them", { name });
  }
  return translated(reason);
}

/** Rewords a validation error from Go for the user: the field's path becomes its label, in the page's language. */
export function localiseError(problem: string): string {
  const [, field = "", rest = ""] = /^(?:[\w[\]]+\.)*(\w+) (.*)/.exec(problem) ?? [];
  const label = LABELS[field];
  if (!label) return problem;
  const [, reason] = /^cannot be used here: (.*)/.exec(rest) ?? [];
  if (reason) return t("{label} cannot be used here: {reason}.", { label, reason: localiseReason(reason) });
  const [, whole, min, max] = /^must be a (whole )?number from (\S+) to (\S+)$/.exec(rest) ?? [];
  if (min && max) return outOfRange(label, min, max, Boolean(whole));
  const [, count] = /^must be a list of at most (\d+)$/.exec(rest) ?? [];
  if (count) return t("{label}: there can be {count} at most.", { label, count });
  if (field === "splits") return t("Splits must be distances in metres, each greater than the last.");
  return `${label} ${rest}.`;
}

export function outOfRange(label: string, min: number | string, max: number | string, whole: boolean): string {
  return whole
    ? t("{label} must be a whole number from {min} to {max}.", { label, min, max })
    : t("{label} must be a number from {min} to {max}.", { label, min, max });
}
