import type { Core } from "../core";
import { showNotice } from "../page";
import type { PartialState, State } from "../state";
import { t } from "../words";
import type { Files } from "./files";
import { storedWork, storeWork } from "./store";

const SETTLE_MS = 400;
/** An edit made while the time plays must be kept too. */
const LONGEST_WAIT_MS = 3000;
/** Servers and mail programs take this much. */
const LONGEST_QUERY = 6000;
const BULKY = ["models", "lights", "buildings", "trees", "edits", "plan", "points", "plot", "tour"] as const;

type Pair = [string, string];

function queryOf(pairs: Pair[]): string {
  return new URLSearchParams(pairs).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** What is not JSON is left for the viewer to name. */
function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Keeps the state in the address bar, and in the browser's storage what does not fit there. */
export class Link {
  /** While this is set, the state is not the user's. */
  held = false;
  private timer = 0;
  private dueMs = Number.POSITIVE_INFINITY;
  /** This page's own, so that another tab never writes over its work. */
  private readonly workId = crypto.randomUUID().slice(0, 13);
  private stored = { id: "", text: "" };

  constructor(
    private readonly core: Core,
    private readonly files: Files,
  ) {}

  async restore(): Promise<void> {
    const parameters = new URLSearchParams(location.search);
    this.core.applyParameters([...parameters].map(([name, text]) => [name, parsed(text)])).forEach(showNotice);
    const id = parameters.get("work");
    if (id === null) return;
    const work = await storedWork(id).catch(() => undefined);
    for (const [path, file] of work?.files ?? []) this.files.held.set(path, file);
    const problem = work
      ? this.core.set(work.state)
      : t("The study in this link is stored in the browser that made it. Ask for its scene file.");
    if (problem) showNotice(problem);
    else this.stored = { id, text: JSON.stringify(this.bulkOf(this.core.get())) };
  }

  private bulkOf(state: State): PartialState {
    return Object.fromEntries(BULKY.map((name) => [name, state[name]]));
  }

  /** The state's own parameters, and whether they are all of it. */
  query(): { text: string; whole: boolean } {
    const pairs = this.core
      .parameters()
      .map(([name, value]): Pair => [name, typeof value === "string" ? value : JSON.stringify(value)]);
    const text = queryOf(pairs);
    if (text.length <= LONGEST_QUERY) return { text, whole: this.files.neededBy(this.core.get()).size === 0 };
    return { text: queryOf(pairs.filter(([name]) => !BULKY.some((bulky) => bulky === name))), whole: false };
  }

  /** Writes once the state has stopped changing, or has gone on for a while. */
  changed(): void {
    clearTimeout(this.timer);
    this.dueMs = Math.min(this.dueMs, performance.now() + LONGEST_WAIT_MS);
    this.timer = setTimeout(
      () => {
        this.dueMs = Number.POSITIVE_INFINITY;
        if (!this.held) this.write();
      },
      Math.min(SETTLE_MS, this.dueMs - performance.now()),
    );
  }

  /** Also sets some parameters that are not the state's. */
  async write(options: Record<string, string> = {}): Promise<void> {
    const [state, { text, whole }] = [this.core.get(), this.query()];
    const work = whole ? [] : await this.store(this.bulkOf(state));
    const others = [...new URLSearchParams(location.search)].filter(
      ([name]) => name !== "work" && !Object.hasOwn(options, name) && !Object.hasOwn(state, name.replace(/\..*/, "")),
    );
    const query = [text, queryOf([...others, ...Object.entries(options), ...work])].filter(Boolean).join("&");
    history.replaceState(null, "", `${location.pathname}?${query}${location.hash}`);
  }

  private async store(state: PartialState): Promise<Pair[]> {
    const text = JSON.stringify(state);
    try {
      if (text !== this.stored.text) {
        await storeWork(this.workId, { state, files: this.files.neededBy(state) });
        this.stored = { id: this.workId, text };
      }
    } catch {
      showNotice(t("This browser could not store the study, so a reload will lose it. Save it as a scene file."));
    }
    return this.stored.id ? [["work", this.stored.id]] : [];
  }
}
