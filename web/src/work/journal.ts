/**
 * Holds the state across a reload. A page that is closing can neither change its address nor wait for
 * IndexedDB, but it can write to sessionStorage, which is the tab's own.
 */
import { tryStorage } from "../web-storage";
import type { Work } from "./storage";

export interface Entry {
  query: string;
  /** The work that is neither in the query nor in the stored record that it names. */
  work?: Work;
  /** What a named view has displaced. */
  aside?: Work;
}

function keyOf(address: string): string {
  return `gnomon.journal ${address}`;
}

/** Only a reload or Back restores an entry. Following a link shows what the link says. */
export function readJournal(address: string): Entry | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation?.type === "navigate") return undefined;
  return tryStorage(() => JSON.parse(sessionStorage.getItem(keyOf(address)) ?? "null")) ?? undefined;
}

/** Returns whether the entry was written. */
export function writeJournal(address: string, entry: Entry): boolean {
  clearJournal(address); // an older entry must not outlast a write that fails
  return tryStorage(() => sessionStorage.setItem(keyOf(address), JSON.stringify(entry))) !== null;
}

export function clearJournal(address: string) {
  tryStorage(() => sessionStorage.removeItem(keyOf(address)));
}
