/** Keeps, in the browser, the work that a link cannot hold. */
import type { PartialState } from "../state";

/** For each dropped URL of a state, the paths of the files that it needs, with their digests. */
export type Manifest = Record<string, Record<string, string>>;

export interface Work {
  state: PartialState;
  manifest: Manifest;
}

/** Version 1 has its files inside, with all that was dropped beside them. */
type StoredWork = ({ version: 2 } & Work) | { version: 1; state: PartialState; files: Map<string, File> };

/** Its keys are a work's id; ["digests", id] for the files that the work needs; and ["file", digest]. */
const STORE = "work";

function allOf(kind: "digests" | "file"): IDBKeyRange {
  return IDBKeyRange.bound([kind], [kind, []]);
}

/** Runs `ask` in a transaction, and resolves to its result once that has committed. */
async function transact<T>(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => T): Promise<T> {
  const opening = indexedDB.open("gnomon");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
  const transaction = opening.result.transaction(STORE, mode);
  const asked = ask(transaction.objectStore(STORE));
  opening.result.close();
  await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
  return asked;
}

/** The digest of each file that a manifest names, by its path. */
export function filesIn(manifest: Manifest): Map<string, string> {
  return new Map(Object.values(manifest).flatMap((files) => Object.entries(files)));
}

export function digestsOf(manifest: Manifest): string[] {
  return [...filesIn(manifest).values()];
}

function putMissing(store: IDBObjectStore, files: Map<string, Blob>) {
  for (const [digest, file] of files) {
    const count = store.count(["file", digest]);
    count.onsuccess = () => count.result === 0 && store.put(file, ["file", digest]);
  }
}

/** Files are keyed by their digests, so each is stored once, however many records and tabs use it. */
export function storeFiles(files: Map<string, Blob>): Promise<void> {
  return transact("readwrite", (store) => putMissing(store, files));
}

export function storeWork(id: string, work: Work, files: Map<string, Blob>): Promise<void> {
  return transact("readwrite", (store) => {
    putMissing(store, files);
    store.put({ version: 2, ...work } satisfies StoredWork, id);
    store.put(digestsOf(work.manifest), ["digests", id]);
  });
}

export async function storedWork(id: string): Promise<StoredWork | undefined> {
  return (await transact("readonly", (store) => store.get(id))).result;
}

export async function storedFile(digest: string): Promise<Blob | undefined> {
  return (await transact("readonly", (store) => store.get(["file", digest]))).result;
}

/**
 * Deletes the files that no record needs, except `spared`. A tab that still has one stores it again at its next edit.
 */
export function sweepFiles(spared: string[]): Promise<void> {
  return transact("readwrite", (store) => {
    const lists = store.getAll(allOf("digests"));
    const keys = store.getAllKeys(allOf("file"));
    keys.onsuccess = () => {
      const needed = new Set<string>([...spared, ...lists.result.flat()]);
      for (const key of keys.result as ["file", string][]) {
        if (!needed.has(key[1])) store.delete(key);
      }
    };
  });
}
