import { DROPPED_PREFIX, MAX_MODEL_BYTES, type PartialState } from "../state";
import { WorkerClient } from "../worker/client";
import { readFile } from "../worker/files";
import { digestsOf, filesIn, type Manifest, storedFile, storeFiles, sweepFiles } from "./storage";

const MAX_IMAGE_BYTES = 64 << 20;
/** The side of the plan's texture, as in internal/render. */
const PLAN_SIDE_PX = 2048;

/** The URL of every file that some fields name. */
export function urlsOf({ models = [], plan, tour }: PartialState): string[] {
  const urls = [...models.map(({ url }) => url), plan?.url, tour?.narration];
  return [...new Set(urls.filter((url) => typeof url === "string"))];
}

/** Returns some fields with each of those URLs changed. */
export function withUrls(state: PartialState, change: (url: string) => string): PartialState {
  const { models, plan, tour } = state;
  return {
    ...state,
    ...(models && { models: models.map((model) => ({ ...model, url: change(model.url ?? "") })) }),
    ...(plan?.url && { plan: { ...plan, url: change(plan.url) } }),
    ...(tour?.narration && { tour: { ...tour, narration: change(tour.narration) } }),
  };
}

export function isModelOf({ models = [] }: PartialState, url: string): boolean {
  return models.some((model) => model.url === url);
}

async function digestOf(bytes: ArrayBuffer): Promise<string> {
  return new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join("-");
}

/** Holds the files that the user has given the page, and reads those that the state names. */
export class Files {
  /** Each path starts with a numbered folder for the files that came together. */
  readonly held = new Map<string, Blob>();
  readonly reader = new WorkerClient(this.held, 1000);
  private readonly kept: Manifest = {};
  private lastFolder = 0;
  private swept: Promise<void> | undefined;

  /** Holds some files while `use` runs, and gives it their URL prefix. Afterwards, only those given to `keep` stay. */
  async borrow<T>(files: Map<string, Blob>, use: (folder: string) => Promise<T>): Promise<T> {
    const folder = `${++this.lastFolder}/`;
    for (const [path, file] of files) this.held.set(folder + path, file);
    try {
      return await use(DROPPED_PREFIX + folder);
    } finally {
      const kept = filesIn(this.kept);
      for (const path of files.keys()) {
        if (!kept.has(folder + path)) this.held.delete(folder + path);
      }
    }
  }

  /** Copies and stores a dropped file, and the files that it needs if it is a model. Returns its exact URL. */
  async keep(wanted: string, isModel: boolean): Promise<string> {
    const named = wanted.slice(DROPPED_PREFIX.length);
    const own = this.held.has(named) ? named : await this.reader.run("locate", { url: wanted });
    const url = DROPPED_PREFIX + own;
    const others = isModel ? await this.reader.run("needs", { url }) : [];
    const digests: Record<string, string> = {};
    for (const path of new Set([own, ...others])) {
      // A file on disk may change before the scene is saved, so it is copied. Models have the highest size limit.
      const bytes = await (await this.read(DROPPED_PREFIX + path, MAX_MODEL_BYTES)).arrayBuffer();
      this.held.set(path, new Blob([bytes]));
      digests[path] = await digestOf(bytes);
    }
    this.kept[url] = digests;
    this.swept ??= sweepFiles(digestsOf(this.kept));
    // They are stored before the edit shows, to survive an immediate reload. Link reports a failure to store.
    await this.swept.then(() => storeFiles(this.byDigest({ [url]: digests }))).catch(() => {});
    return url;
  }

  /** Loads the files of stored work. A missing one is reported later, by whatever needs it. */
  async restore(manifest: Manifest) {
    Object.assign(this.kept, manifest);
    for (const [path, digest] of filesIn(manifest)) this.hold(path, await storedFile(digest));
  }

  /** Like restore, for a version 1 record, which has no manifest. Returns the state with exact URLs. */
  async restoreVersion1(state: PartialState, files: Map<string, Blob>): Promise<PartialState> {
    for (const [path, file] of files) this.hold(path, file);
    const exact = new Map<string, string>();
    for (const url of urlsOf(state).filter((url) => url.startsWith(DROPPED_PREFIX))) {
      exact.set(url, await this.keep(url, isModelOf(state, url)).catch(() => url));
    }
    return withUrls(state, (url) => exact.get(url) ?? url);
  }

  manifestOf(state: PartialState): Manifest {
    const dropped = urlsOf(state).filter((url) => url.startsWith(DROPPED_PREFIX));
    return Object.fromEntries(dropped.map((url) => [url, this.kept[url] ?? {}]));
  }

  /** The files that some fields need, and no others, by their paths. */
  neededBy(state: PartialState): Map<string, Blob> {
    const needed = filesIn(this.manifestOf(state));
    return new Map([...this.held].filter(([path]) => needed.has(path)));
  }

  byDigest(manifest: Manifest): Map<string, Blob> {
    const files = new Map<string, Blob>();
    for (const [path, digest] of filesIn(manifest)) {
      const file = this.held.get(path);
      if (file) files.set(digest, file);
    }
    return files;
  }

  read(url: string, maxBytes: number): Promise<Blob> {
    return readFile({ base: document.baseURI, files: this.held }, url, "", maxBytes);
  }

  async plan(url: string) {
    const whole = await createImageBitmap(await this.read(url, MAX_IMAGE_BYTES)).catch(() => {
      throw new Error("it is not a PNG, JPEG or WebP picture that can be read");
    });
    const bitmap = await createImageBitmap(whole, {
      resizeWidth: PLAN_SIDE_PX,
      resizeHeight: PLAN_SIDE_PX,
      resizeQuality: "high",
    });
    const aspect = whole.height / whole.width;
    whole.close();
    return { bitmap, aspect };
  }

  private hold(path: string, file: Blob | undefined) {
    this.lastFolder = Math.max(this.lastFolder, Number.parseInt(path, 10));
    if (file) this.held.set(path, file);
  }
}
