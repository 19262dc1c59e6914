import type { LonLat, Study } from "./state";
import { locale, t } from "./words";

export function number(value: number, decimals = 0): string {
  return value.toLocaleString(locale, { maximumFractionDigits: decimals, signDisplay: "negative" });
}

export function percent(share: number): string {
  return `${number(100 * share)}%`;
}

export function duration(hours: number): string {
  const minutes = Math.round(Math.abs(hours) * 60);
  const [h, m] = [Math.floor(minutes / 60), minutes % 60];
  const text = h > 0 && m > 0 ? t("{h} h {m} min", { h, m }) : m > 0 ? t("{m} min", { m }) : t("{h} h", { h });
  return hours < 0 && minutes > 0 ? `−${text}` : text;
}

export function length(metres: number): string {
  return metres < 1000
    ? `${number(metres, metres < 20 ? 1 : 0)} m`
    : `${number(metres / 1000, metres < 1e4 ? 1 : 0)} km`;
}

export function coordinates({ lon, lat }: LonLat): string {
  const part = (degrees: number, positive: string, negative: string) =>
    `${Math.abs(degrees).toFixed(5)}° ${degrees < 0 ? negative : positive}`;
  return `${part(lat, "N", "S")}, ${part(lon, "E", "W")}`;
}

/** Writes a date such as 2026-06-21 in words. */
export function date(text: string, parts: Intl.DateTimeFormatOptions = { dateStyle: "long" }): string {
  return new Date(text).toLocaleDateString(locale, { ...parts, timeZone: "UTC" });
}

export function month(index: number, style: "narrow" | "short" | "long"): string {
  return new Date(Date.UTC(2000, index)).toLocaleDateString(locale, { month: style, timeZone: "UTC" });
}

/** The hours and minutes of an RFC 3339 time. */
export function clock(time: string): string {
  return time.slice(11, 16);
}

export function clockMinutes(text: string): number {
  return 60 * Number(text.slice(0, 2)) + Number(text.slice(3, 5));
}

export function zone({ zone: name, offset }: { zone: string; offset: string }): string {
  const city = name.startsWith("Etc/") ? "" : name.replaceAll("_", " ");
  return `${city} UTC${offset.replace("-", "−")}`.trim();
}

export function fileName(url: string): string {
  return url.startsWith("data:") ? t("File") : url.replace(/\?.*/, "").replace(/.*\//, "");
}

/** The days and the window of a study that has no dates of its own on some day. */
export function period({ from, to, start, end, clock: kind, minElevation }: Study, today: string): string {
  const days = [...new Set([from ?? today, to ?? from ?? today])]
    .map((day) => date(day, { dateStyle: "medium" }))
    .join(" – ");
  const window = `${start}–${end}${kind === "solar" ? ` ${t("true solar time")}` : ""}`;
  const least = minElevation > 0 && t("sun over {degrees}°", { degrees: minElevation });
  return [days, (start !== "00:00" || end !== "24:00") && window, least].filter(Boolean).join(", ");
}
