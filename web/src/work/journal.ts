/**
 * Holds the last changes across a reload. A page that is closing can neither change its address nor wait for
 * IndexedDB, but it can write to sessionStorage, which is the tab's own.
 */
import type { Work } from "./storage";

export interface Unsaved {
  query: string;
  work?: Work;
}

/** Names this entry of the tab's history, which a reload comes back to and a link does not. */
function entryKey(): string {
  if (typeof history.state?.journal !== "string") history.replaceState({ journal: crypto.randomUUID() }, "");
  return `gnomon.unsaved.${history.state.journal}`;
}

/** A browser may deny a page its storage, or have no room in it. */
function attempt<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function readJournal(): Unsaved | undefined {
  const key = entryKey();
  return attempt((storage) => JSON.parse(storage.getItem(key) ?? "null") ?? undefined);
}

/** Returns whether it could. */
export function writeJournal(unsaved: Unsaved): boolean {
  const written = attempt((storage) => {
    storage.setItem(entryKey(), JSON.stringify(unsaved));
    return true;
  });
  return written ?? false;
}

export function clearJournal(): void {
  attempt((storage) => storage.removeItem(entryKey()));
}
