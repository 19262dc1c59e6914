/** The state as a URL's query. */
import type { Core } from "../bridge/core";
import { DROPPED_PREFIX, type PartialState, STATE_LISTS, type State } from "../state";
import { urlsOf } from "./files";

/** Servers and mail programs take this much. */
const MAX_QUERY_LENGTH = 6000;
/** The fields that may not fit. */
const BULKY = [...STATE_LISTS, "plan", "plot", "tour"] as const;

export type Pair = [string, string];

export function queryOf(pairs: Pair[]): string {
  return new URLSearchParams(pairs).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** Invalid JSON is passed on as text, for the viewer to report. */
function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Sets what a query says of the state, and returns what is wrong with it. */
export function applyQuery(core: Core, query: string): string[] {
  return core.applyParameters([...new URLSearchParams(query)].map(([name, text]) => [name, parsed(text)]));
}

export function bulkOf(state: State): PartialState {
  return Object.fromEntries(BULKY.map((name) => [name, state[name]]));
}

/** Returns the state as a query, and whether the query holds all of it. */
export function stateQuery(core: Core, state: PartialState) {
  const pairs = core
    .parameters()
    .map(([name, value]): Pair => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  const text = queryOf(pairs);
  if (text.length <= MAX_QUERY_LENGTH)
    return { text, whole: !urlsOf(state).some((url) => url.startsWith(DROPPED_PREFIX)) };
  return { text: queryOf(pairs.filter(([name]) => !BULKY.some((bulky) => bulky === name))), whole: false };
}
