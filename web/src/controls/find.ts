import type { Services } from "../app/app";
import type { Sought } from "../app/visited";
import * as format from "../format";
import { locale, t } from "../words";

export interface Found extends Sought {
  /** Tells it from its namesakes. */
  detail: string;
  /** Enter may fly there without asking. */
  sure: boolean;
}

/** An answer of the server's. */
interface Answered extends Omit<Found, "detail" | "isNamed"> {
  region: string;
  country: string;
}

const COORDINATES_DISTANCE_M = 500;

const countries = new Intl.DisplayNames(locale, { type: "region" });

function named({ region, country, ...place }: Answered): Found {
  const parts = [region !== place.name && region, /^[A-Z]{2}$/.test(country) ? countries.of(country) : country];
  return { ...place, isNamed: true, detail: parts.filter(Boolean).join(", ") };
}

/**
 * Returns the places, and what to say if there are none. The list of cities is asked at each key. The geocoder
 * is asked only for words that were sent, which is kind to a public service.
 */
export async function find({ core, config }: Services, words: string, sent: boolean): Promise<[Found[], string]> {
  const readings = core.coordinates(words);
  const orders = readings.length > 1 ? [t("latitude first"), t("longitude first")] : [];
  const places = readings.map((place, i) => ({
    ...place,
    name: format.coordinates(place),
    detail: orders[i] ?? "",
    distance: COORDINATES_DISTANCE_M,
    isNamed: false,
    sure: readings.length === 1,
  }));
  if (config.exported) return [places, t("Only coordinates can be found here.")];
  if (!words || places.length > 0) return [places, ""];
  const lang = new URLSearchParams(location.search).get("lang");
  const online = sent && config.online && { online: "1", ...(lang && { lang }) };
  try {
    const response = await fetch(`search?${new URLSearchParams({ q: words, ...online })}`);
    const answered: Answered[] = response.status === 400 ? [] : await response.json();
    return [answered.map(named), t("No such place was found.")];
  } catch {
    return [[], t("The search service did not answer. Try again soon.")];
  }
}
