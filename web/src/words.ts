import { preference } from "./preferences";
import { CHINESE } from "./words-zh";

export type Phrase = keyof typeof CHINESE;

const asked = [
  new URLSearchParams(location.search).get("lang") ?? "",
  preference("lang") ?? "",
  ...navigator.languages,
];
export const language = /^zh/i.test(asked.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "") ? "zh" : "en";

/** Dates and numbers follow the reader's own kind of English. */
export const locale =
  language === "zh" ? "zh-CN" : (navigator.languages.find((tag) => /^en-[A-Z]{2}$/.test(tag)) ?? "en-GB");

/** Translates any text, such as a user's or a server's, if it happens to be a known phrase. */
export function translated(text: string): string {
  return language === "zh" && Object.hasOwn(CHINESE, text) ? CHINESE[text as Phrase] : text;
}

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return translated(phrase).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** Translates the labels in index.html. */
export function translatePage() {
  if (language === "en") return;
  document.documentElement.lang = "zh-Hans";
  for (const labelled of document.querySelectorAll("[aria-label]"))
    labelled.ariaLabel = translated(labelled.ariaLabel ?? "");
}
