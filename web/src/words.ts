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

/** Translates text that may be anyone's, if it happens to be a phrase. */
export function translated(text: string): string {
  return language === "zh" && Object.hasOwn(CHINESE, text) ? CHINESE[text as Phrase] : text;
}

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return translated(phrase).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** Translates what index.html holds. */
export function translatePage(): void {
  if (language === "en") return;
  document.documentElement.lang = "zh-Hans";
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const text of node instanceof Element ? [...node.attributes] : [node]) {
      if (text instanceof Attr && !["aria-label", "title", "placeholder"].includes(text.name)) continue;
      text.nodeValue = translated(text.nodeValue?.trim() ?? "");
    }
  }
}
