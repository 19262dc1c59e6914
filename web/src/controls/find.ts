/** Turns what is typed into places. */
import { app } from "../app/app";
import type { SearchTarget } from "../app/destination";
import * as format from "../format";
import { locale, t } from "../words";

export interface SearchResult extends SearchTarget {
  /** Tells it from other places of the same name. */
  detail: string;
  /** Enter may fly there without asking. */
  sure: boolean;
}

/** A result as the server's search gives it. */
interface ServerResult extends Omit<SearchResult, "detail" | "isNamed"> {
  region: string;
  country: string;
}

const COORDINATES_DISTANCE_M = 500;

const countries = new Intl.DisplayNames(locale, { type: "region" });

function named({ region, country, ...place }: ServerResult): SearchResult {
  const parts = [region !== place.name && region, /^[A-Z]{2}$/.test(country) ? countries.of(country) : country];
  return { ...place, isNamed: true, detail: parts.filter(Boolean).join(", ") };
}

/**
 * Returns the places found, and the message to show if there are none. The server's list of cities is searched at
 * each keystroke. The public geocoder is asked only on Enter, to keep its load low.
 */
export async function find(words: string, sent: boolean): Promise<[SearchResult[], string]> {
  const readings = app.core.coordinates(words);
  const orders = readings.length > 1 ? [t("latitude first"), t("longitude first")] : [];
  const places = readings.map((place, i) => ({
    ...place,
    name: format.coordinates(place),
    detail: orders[i] ?? "",
    distance: COORDINATES_DISTANCE_M,
    isNamed: false,
    sure: readings.length === 1,
  }));
  if (app.config.exported) return [places, t("Only coordinates can be found here.")];
  if (!words || places.length > 0) return [places, ""];
  const lang = new URLSearchParams(location.search).get("lang");
  const online = sent && app.config.online && { online: "1", ...(lang && { lang }) };
  try {
    const response = await fetch(`search?${new URLSearchParams({ q: words, ...online })}`);
    const answered: ServerResult[] = response.status === 400 ? [] : await response.json();
    return [answered.map(named), t("No such place was found.")];
  } catch {
    return [[], t("The search service did not answer. Try again soon.")];
  }
}
