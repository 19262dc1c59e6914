/** Keeps, in the browser, the work that a link cannot hold. */
import type { PartialState } from "../state";

export interface Work {
  state: PartialState;
  files: Map<string, File>;
}

const STORE = "work";

async function transact<T>(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open("gnomon");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
  const transaction = opening.result.transaction(STORE, mode);
  const request = ask(transaction.objectStore(STORE));
  opening.result.close();
  await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
  return request.result;
}

export async function storeWork(id: string, work: Work): Promise<void> {
  await transact("readwrite", (store) => store.put({ version: 1, ...work }, id));
}

export function storedWork(id: string): Promise<Work | undefined> {
  return transact("readonly", (store) => store.get(id));
}
