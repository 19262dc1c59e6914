import { app } from "../app/app";
import * as format from "../format";
import { reasonOf, saveFile } from "../page";
import { DROPPED_PREFIX, MAX_SCENE_FILE_BYTES, type PartialState, SCENE_FILE_VERSION } from "../state";
import { t } from "../words";
import { borrowFiles, filesNeededBy, fileWorker, isModelOf, keepFile, readUrl, urlsOf, withUrls } from "./files";

function base64Of(file: Blob): Promise<string> {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(new Blob([file]));
  });
}

const isServed = (url: string) => url.startsWith("models/");

/** The path that a file gets inside a scene, or its whole address if it stays on the web. */
function savedUrl(url: string): string {
  if (url.startsWith(DROPPED_PREFIX)) return url.slice(DROPPED_PREFIX.length);
  if (url.startsWith("blob:")) return `blobs/${format.fileName(url)}`;
  return isServed(url) ? decodeURIComponent(url) : new URL(url, document.baseURI).href;
}

/** The files to embed in a scene file: the user's own and this server's, but not those elsewhere on the web. */
async function filesToPack(state: PartialState): Promise<Map<string, Blob>> {
  const packed = filesNeededBy(state);
  for (const url of urlsOf(state)) {
    if (url.startsWith("blob:")) packed.set(savedUrl(url), await readUrl(url, MAX_SCENE_FILE_BYTES));
    if (!isServed(url)) continue;
    const folder = `${url.split("/", 2).join("/")}/`;
    for (const path of app.config.files.filter((served) => served.startsWith(folder))) {
      packed.set(path, await readUrl(path.split("/").map(encodeURIComponent).join("/"), MAX_SCENE_FILE_BYTES));
    }
  }
  return packed;
}

function refuseOver(bytes: number) {
  if (bytes <= MAX_SCENE_FILE_BYTES) return;
  throw new Error(
    t("The scene was not saved: with its files it would be over {max} MB.", { max: MAX_SCENE_FILE_BYTES >> 20 }),
  );
}

export async function saveScene() {
  const state = app.core.get();
  const packed = [...(await filesToPack(state))];
  refuseOver(packed.reduce((sum, [, file]) => sum + file.size, 0));
  const files = Object.fromEntries(await Promise.all(packed.map(async ([path, file]) => [path, await base64Of(file)])));
  const text = JSON.stringify({ version: SCENE_FILE_VERSION, ...withUrls(state, savedUrl), files }, null, 1);
  const scene = new Blob([text], { type: "application/json" });
  refuseOver(scene.size);
  saveFile("gnomon-scene.json", scene);
}

/** Keeps the first of some files that can be read, and returns its URL. */
async function keepFirst([first = "", ...others]: string[], isModel: boolean): Promise<string> {
  try {
    return await keepFile(first, isModel);
  } catch (error) {
    if (others.length === 0) throw error;
    return keepFirst(others, isModel).catch(() => Promise.reject(error));
  }
}

/**
 * Returns a scene's fields with URLs that point to its embedded files, or to those in its folder. It fails if a model
 * cannot be read. A plan or a narration that cannot be read is reported when it is needed.
 */
export async function unpackScene(
  folder: string,
  scene: PartialState,
  packed: Record<string, string>,
): Promise<PartialState> {
  const inside = new Map<string, Blob>();
  for (const [path, text] of Object.entries(packed)) {
    inside.set(path, await (await fetch(`data:;base64,${text}`)).blob());
  }
  return borrowFiles(inside, async (own) => {
    const found = new Map<string, string>();
    for (const url of urlsOf(scene)) {
      const isModel = isModelOf(scene, url);
      const places = inside.has(url) ? [own + url] : [folder + url, own + url];
      try {
        const exact = /^(https?|data):/.test(url) ? url : await keepFirst(places, isModel);
        if (isModel) await fileWorker.run("model", { url: exact });
        found.set(url, exact);
      } catch (error) {
        if (isModel) throw new Error(`${format.fileName(url)}: ${reasonOf(error)}`);
      }
    }
    return withUrls(scene, (url) => found.get(url) ?? folder + url);
  });
}
