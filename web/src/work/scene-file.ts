import type { App } from "../app";
import * as format from "../format";
import { reasonOf, saveFile, showNotice, smoothly } from "../page";
import type { NewBuilding, PartialState } from "../state";
import { t } from "../words";
import { DROPPED } from "../worker/messages";
import { urlsOf, withUrls } from "./files";

/** As scenefile.Version and scenefile.MostBytes. */
const VERSION = 1;
const MOST_BYTES = 128 << 20;

function base64Of(file: Blob): Promise<string> {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(new Blob([file]));
  });
}

/** Saves the whole state, with the user's own files in it. Those on the web stay there. */
export async function saveScene(app: App): Promise<void> {
  const state = app.core.get();
  const held: [string, Blob][] = [...app.files.neededBy(state)];
  // What this server holds for its own scene goes in too, since it will not hold it for the saved one.
  const isServed = (url: string) => url.startsWith("models/");
  const folders = urlsOf(state).flatMap((url) => (isServed(url) ? `${url.split("/", 2).join("/")}/` : []));
  for (const path of app.config.files.filter((path) => folders.some((folder) => path.startsWith(folder)))) {
    held.push([path, await app.files.read(path.split("/").map(encodeURIComponent).join("/"), MOST_BYTES)]);
  }
  if (held.reduce((sum, [, file]) => sum + (4 * file.size) / 3, JSON.stringify(state, null, 1).length) > MOST_BYTES)
    throw new Error(
      t("The scene was not saved: with its files it would be over {most} MB.", { most: MOST_BYTES >> 20 }),
    );
  const files = Object.fromEntries(await Promise.all(held.map(async ([path, file]) => [path, await base64Of(file)])));
  const located = withUrls(state, (url) =>
    url.startsWith(DROPPED)
      ? url.slice(DROPPED.length)
      : isServed(url)
        ? decodeURIComponent(url)
        : new URL(url, document.baseURI).href,
  );
  const text = JSON.stringify({ version: VERSION, ...located, files }, null, 1);
  saveFile("gnomon-scene.json", new Blob([text], { type: "application/json" }));
}

/** Changes nothing unless the scene and all its models can be had. */
async function openScene(app: App, folder: string, scene: PartialState, packed: Record<string, string>): Promise<void> {
  const inside = new Map<string, File>();
  for (const [path, text] of Object.entries(packed)) {
    const bytes = await (await fetch(`data:;base64,${text}`)).blob();
    inside.set(path, new File([bytes], format.fileName(path)));
  }
  const own = app.files.offer(inside);
  const state = withUrls(scene, (url) =>
    inside.has(url) ? own + url : /^(https?|data):/.test(url) ? url : folder + url,
  );
  for (const url of new Set(urlsOf({ models: state.models ?? [] }))) {
    await app.files.reader.run("model", { url }).catch((error: unknown) => {
      throw new Error(`${format.fileName(url)}: ${reasonOf(error)}`);
    });
  }
  const problem = app.history.edit(state);
  if (problem) throw new Error(problem);
  if (!scene.camera) showProposal(app);
}

function showProposal({ core }: App): void {
  const { place, side } = core.planCamera(60);
  core.visit({ lon: place.lon, lat: place.lat, distance: 1.5 * side }, smoothly(), false);
}

function addBuildings(app: App, added: NewBuilding[], guessed: number, skipped: number): void {
  if (added.length === 0) throw new Error(t("it has no polygon"));
  const problem = app.history.edit({ buildings: [...app.core.get().buildings, ...added], proposal: true });
  if (problem) throw new Error(problem);
  if (guessed + skipped > 0)
    showNotice(
      t("Buildings added: {count}. Heights guessed: {guessed}. Features skipped: {skipped}.", {
        count: added.length,
        guessed,
        skipped,
      }),
    );
  showProposal(app);
  app.open("design");
}

/** Opens a scene file, or adds the buildings of a GeoJSON file. */
export async function openJson(app: App, url: string): Promise<void> {
  const opened = await app.files.reader.run("open", { url });
  if ("scene" in opened) await openScene(app, url.replace(/[^/]*$/, ""), opened.scene, opened.files ?? {});
  else addBuildings(app, opened.buildings, opened.guessed, opened.skipped);
  app.refresh();
}
