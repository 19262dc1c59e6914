/** The URL's parameters that are not the viewer's state. */
import { embedded, showNotice } from "./page";
import { preference } from "./preferences";
import { t } from "./words";

const CONTROLS = ["search", "time", "navigation", "point", "map", "design", "tour", "share", "menu"] as const;
export type Control = (typeof CONTROLS)[number];

const parameters = new URLSearchParams(location.search);

function refuse(name: string, choices: readonly string[]) {
  showNotice(
    t("The link's “{name}” was ignored: {name} must be {choices}.", { name, choices: choices.join(t(" or ")) }),
  );
}

function choice(name: string, choices: string[]): string | undefined {
  const value = parameters.get(name);
  if (value === null || choices.includes(value)) return value ?? undefined;
  refuse(name, choices);
  return undefined;
}

export const bare = choice("ui", ["0", "1"]) === "0";
export const theme = choice("theme", ["light", "dark"]) ?? preference("theme");
export const poster = parameters.get("poster");

const names = (parameters.get("controls") ?? (embedded ? "time,navigation,tour" : "all")).split(/[\s,]+/);
const validNames = ["all", "none", ...CONTROLS];
if (names.some((name) => name && !validNames.includes(name))) refuse("controls", validNames);
export const controls = new Set(CONTROLS.filter((name) => names.includes(name) || names.includes("all")));
