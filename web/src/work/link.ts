import type { Core } from "../bridge/core";
import { hideNotice, showNotice } from "../page";
import type { PartialState, State } from "../state";
import { t } from "../words";
import { filesByDigest, manifestOf, restoreFiles, restoreVersion1 } from "./files";
import { clearJournal, readJournal, replaceAddress, writeJournal } from "./journal";
import { applyQuery, bulkOf, type Pair, queryOf, stateQuery } from "./query";
import { storedWork, storeWork } from "./storage";

const SETTLE_MS = 400;
/** An edit made while the time plays must be kept too. */
const MAX_WAIT_MS = 3000;

const NO_RECORD = { id: "", text: "", unread: false };
const NOT_STORED = t("This browser could not store the study, so a reload will lose it. Save it as a scene file.");

/** Keeps the state in the address bar, and in the browser's storage what does not fit there. */
export class Link {
  /** The user's work that a named view has displaced. It is no part of the state, but outlasts a reload. */
  displaced: PartialState = {};
  /** Each page load has its own id, so that no two tabs write to one record. Work that it opens is copied there. */
  private readonly workId = crypto.randomUUID().slice(0, 13);
  /** The stored record that the address names, with its fields as JSON. `unread` means that it could not be opened. */
  private stored = NO_RECORD;
  /** The JSON of the fields that last failed to be stored. */
  private refused = "";
  private isStoring = false;
  private writing: Promise<void> = Promise.resolve();
  private timer = 0;
  private dueMs = Number.POSITIVE_INFINITY;

  constructor(private readonly core: Core) {}

  async restore() {
    const unsaved = readJournal();
    const query = unsaved?.query ?? location.search;
    applyQuery(this.core, query).forEach(showNotice);
    const id = new URLSearchParams(query).get("work");
    if (unsaved?.aside) {
      await restoreFiles(unsaved.aside.manifest).catch(() => {});
      this.displaced = unsaved.aside.state;
    }
    if (unsaved?.work) {
      await restoreFiles(unsaved.work.manifest).catch(() => {});
      const problem = this.core.set(unsaved.work.state);
      if (problem) showNotice(problem);
    } else if (id !== null) {
      await this.open(id);
    }
  }

  /** Saves what is unsaved as the page closes, or else asks the user to stay. */
  guard() {
    addEventListener("beforeunload", (event) => {
      if (!this.journal()) event.preventDefault();
    });
    addEventListener("pagehide", () => this.journal());
  }

  /** Writes once the state has stopped changing, or has gone on for a while. */
  changed() {
    clearTimeout(this.timer);
    this.dueMs = Math.min(this.dueMs, performance.now() + MAX_WAIT_MS);
    this.timer = setTimeout(() => this.write(), Math.min(SETTLE_MS, this.dueMs - performance.now()));
  }

  /** Also sets some parameters that are not the state's. */
  write(options: Record<string, string> = {}): Promise<void> {
    this.dueMs = Number.POSITIVE_INFINITY;
    const save = () => this.save(options);
    this.writing = this.writing.then(save, save);
    return this.writing;
  }

  private async open(id: string) {
    const state = await this.read(id).catch(() => undefined);
    const problem = state
      ? this.core.set(state)
      : t("The study in this link is stored in the browser that made it. Ask for its scene file.");
    if (problem) showNotice(problem);
    this.stored = { id, text: JSON.stringify(bulkOf(this.core.get())), unread: Boolean(problem) };
  }

  private async read(id: string): Promise<PartialState | undefined> {
    const work = await storedWork(id);
    if (work?.version === 1) return restoreVersion1(work.state, work.files);
    if (work) await restoreFiles(work.manifest);
    return work?.state;
  }

  private async save(options: Record<string, string>) {
    const state = this.core.get();
    const { text, whole } = stateQuery(this.core, state);
    const isKept = await this.store(bulkOf(state), whole);
    const work: Pair[] = this.stored.id ? [["work", this.stored.id]] : [];
    const rest = queryOf([...otherParameters(state, options), ...work]);
    const query = [text, rest].filter(Boolean).join("&");
    replaceAddress(`${location.pathname}?${query}${location.hash}`);
    if (!isKept) return;
    clearJournal();
    hideNotice(NOT_STORED);
  }

  /** Stores the fields if the link cannot hold them. Returns whether the link or its record now has them. */
  private async store(state: PartialState, fitsInLink: boolean): Promise<boolean> {
    const text = JSON.stringify(state);
    const unchanged = text === this.stored.text;
    if (unchanged && (this.stored.unread || (this.stored.id === this.workId && !fitsInLink))) return true;
    if (fitsInLink) {
      this.stored = NO_RECORD;
      return true;
    }
    if (text === this.refused) return unchanged;
    try {
      const manifest = manifestOf(state);
      this.isStoring = true;
      await storeWork(this.workId, { state, manifest }, filesByDigest(manifest));
      this.stored = { id: this.workId, text, unread: false };
      this.refused = "";
      return true;
    } catch {
      this.refused = text;
      if (!unchanged) showNotice(NOT_STORED);
      return unchanged;
    } finally {
      this.isStoring = false;
    }
  }

  /** Returns false if some work would be lost. */
  private journal(): boolean {
    // A number that is being typed is set when its field loses the focus.
    document.activeElement?.dispatchEvent(new FocusEvent("blur"));
    const present = this.core.get();
    const state = bulkOf(present);
    const { text, whole } = stateQuery(this.core, present);
    const manifest = manifestOf(state);
    const isStored = !this.isStoring && JSON.stringify(state) === this.stored.text;
    const query = isStored ? `${text}&work=${this.stored.id}` : text;
    const aside = { state: this.displaced, manifest: manifestOf(this.displaced) };
    const written = writeJournal({ query, aside, ...(!whole && !isStored && { work: { state, manifest } }) });
    const losesFiles = this.refused !== "" && Object.keys(manifest).length > 0;
    return whole || isStored || (written && !losesFiles);
  }
}

/** The address's parameters that are not the state's, with some replaced. */
function otherParameters(state: State, replaced: Record<string, string>): Pair[] {
  const isOther = (name: string) =>
    name !== "work" && !Object.hasOwn(replaced, name) && !Object.hasOwn(state, name.replace(/\..*/, ""));
  return [...[...new URLSearchParams(location.search)].filter(([name]) => isOther(name)), ...Object.entries(replaced)];
}
