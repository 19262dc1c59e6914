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

/**
 * A reload keeps the address that it began with. The page may replace that before it hears of the reload, or while
 * the next page downloads. So it records its former addresses, and a reload at any of them finds its entry.
 */
interface Moves {
  from: string[];
  to: string;
}

const MOVES_KEY = "gnomon.moves";
const MAX_FORMER_ADDRESSES = 32;

let formerAddresses: string[] = [];
/** The address that this page's entry is under, if it has one. */
let entryAddress = location.href;

function keyOf(address: string): string {
  return `gnomon.journal ${address}`;
}

function read<T>(key: string): T | undefined {
  return tryStorage(() => JSON.parse(sessionStorage.getItem(key) ?? "null")) ?? undefined;
}

function write(key: string, value: Entry | Moves): boolean {
  return tryStorage(() => sessionStorage.setItem(key, JSON.stringify(value))) !== null;
}

export function replaceAddress(address: string) {
  formerAddresses = [...formerAddresses, location.href].slice(-MAX_FORMER_ADDRESSES);
  history.replaceState(null, "", address);
}

/** Only a reload or Back restores an entry. Following a link shows what the link says. */
export function readJournal(): Entry | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (navigation?.type === "navigate") return undefined;
  const moves = read<Moves>(MOVES_KEY);
  if (navigation?.type === "reload" && moves?.from.includes(location.href)) entryAddress = moves.to;
  return read(keyOf(entryAddress));
}

/** Returns whether the entry was written. */
export function writeJournal(entry: Entry): boolean {
  clearJournal(); // an older entry must not outlast a write that fails
  entryAddress = location.href;
  write(MOVES_KEY, { from: formerAddresses, to: entryAddress });
  return write(keyOf(entryAddress), entry);
}

export function clearJournal() {
  tryStorage(() => sessionStorage.removeItem(keyOf(entryAddress)));
}
