/** The theme and the language that were chosen in this browser. A widget follows its address alone. */

import { tryStorage } from "./web-storage";

type Name = "theme" | "lang";

const isWidget = "embed" in document.body.dataset;

export function preference(name: Name): string | null {
  return isWidget ? null : tryStorage(() => localStorage.getItem(`gnomon.${name}`));
}

export function prefer(name: Name, value: string): void {
  if (!isWidget) tryStorage(() => localStorage.setItem(`gnomon.${name}`, value));
}
