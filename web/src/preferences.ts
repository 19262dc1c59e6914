/** The theme and the language that were chosen in this browser. A widget follows its address alone. */

type Name = "theme" | "lang";

/** A browser may deny a page its storage. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return "embed" in document.body.dataset ? null : use(localStorage);
  } catch {
    return null;
  }
}

export function preference(name: Name): string | null {
  return withStorage((storage) => storage.getItem(`gnomon.${name}`));
}

export function prefer(name: Name, value: string): void {
  withStorage((storage) => storage.setItem(`gnomon.${name}`, value));
}
