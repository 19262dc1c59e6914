import type { PartialState } from "../state";
import { readBeside } from "../worker/files";
import { Lane } from "../worker/lane";
import { DROPPED } from "../worker/messages";

const MOST_PICTURE_BYTES = 64 << 20;
/** As render.planSidePx. */
const PLAN_SIDE_PX = 2048;

/** The URL of every file that some fields name. */
export function urlsOf({ models = [], plan, tour }: PartialState): string[] {
  return [...models.map(({ url }) => url), plan?.url, tour?.narration].filter((url) => typeof url === "string");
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

/** Holds the files that the user has given the page, and reads those that the state names. */
export class Files {
  /** Each path starts with a folder for the files that came together. */
  readonly held = new Map<string, File>();
  readonly reader = new Lane(this.held, 1000);

  /** Returns what goes before one of their paths to make its URL. */
  offer(files: Map<string, File>): string {
    const folder = `${1 + Math.max(0, ...new Set([...this.held.keys()].map((path) => Number.parseInt(path, 10))))}/`;
    for (const [path, file] of files) this.held.set(folder + path, file);
    return DROPPED + folder;
  }

  /** Those that some fields need, with all that came with them. */
  neededBy(state: PartialState): Map<string, File> {
    const urls = urlsOf(state);
    const needed = (path: string) =>
      urls.some(
        (url) =>
          url === DROPPED + path || (/\.gl(b|tf)$/i.test(url) && url.startsWith(DROPPED + path.replace(/\/.*/, "/"))),
      );
    return new Map([...this.held].filter(([path]) => needed(path)));
  }

  read(url: string, mostBytes: number, path = ""): Promise<Blob> {
    return readBeside({ base: document.baseURI, files: this.held }, url, path, mostBytes);
  }

  async plan(url: string): Promise<{ bitmap: ImageBitmap; aspect: number }> {
    const whole = await createImageBitmap(await this.read(url, MOST_PICTURE_BYTES)).catch(() => {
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
}
