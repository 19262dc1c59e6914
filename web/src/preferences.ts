/** The theme and the language that were chosen in this browser. A widget follows its address alone. */

import { embedded } from "./page";
import { tryStorage } from "./web-storage";

type Name = "theme" | "lang";

export function preference(name: Name): string | null {
  return embedded ? null : tryStorage(() => localStorage.getItem(`gnomon.${name}`));
}

export function prefer(name: Name, value: string) {
  if (!embedded) tryStorage(() => localStorage.setItem(`gnomon.${name}`, value));
}
