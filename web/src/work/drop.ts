import type { App } from "../app";
import { pointOf } from "../canvas";
import type { Point } from "../core";
import { element, reasonOf, showError, showNotice } from "../page";
import type { NewModel } from "../state";
import { t } from "../words";
import { openJson } from "./scene-file";

const MOST_FILES = 5000;
/** A plan first takes this share of the view's width, until it is given its own. */
const PLAN_SHARE = 0.4;

async function collect(entry: FileSystemEntry, files: Map<string, File>): Promise<void> {
  if (files.size >= MOST_FILES)
    throw new Error(t("Nothing was added: drop {most} files at most.", { most: MOST_FILES }));
  if (entry.isFile) {
    files.set(
      entry.fullPath.slice(1),
      await new Promise((found, failed) => (entry as FileSystemFileEntry).file(found, failed)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const inner of entries) await collect(inner, files);
  }
}

async function filesOf({ items }: DataTransfer): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  // The items are gone once the event has been handled.
  for (const [file, entry] of [...items].map((item) => [item.getAsFile(), item.webkitGetAsEntry()] as const)) {
    if (entry?.isDirectory) await collect(entry, files);
    else if (file) files.set(file.name, file);
  }
  return files;
}

/** One whose size or origin cannot be believed is listed all the same, since its properties are where to settle that. */
async function addModel(app: App, model: NewModel): Promise<void> {
  const { models } = app.core.get();
  const [problem, implausible] = await new Promise<[string | null, boolean]>((done) =>
    app.core.addModel(model, (...outcome) => done(outcome)),
  );
  if (implausible) {
    app.open("design"); // first, so that it sees the model arrive and chooses it
    app.edit({ models: [...app.core.get().models, model] });
  } else if (problem) showNotice(problem);
  else app.history.remember({ models });
  app.refresh();
}

async function addFile(app: App, url: string, point: Point): Promise<void> {
  const ground = () => {
    const place = app.core.groundAt(...point);
    if (!place) throw new Error(t("drop it on the ground, not on the sky"));
    return { lon: place.lon, lat: place.lat };
  };
  if (/\.gl(b|tf)$/i.test(url)) {
    await addModel(app, { url, ...ground() });
  } else if (/\.(png|jpe?g|webp|gif|bmp)$/i.test(url)) {
    const place = ground();
    (await app.files.plan(url)).bitmap.close();
    const width = Math.min(Math.max(app.core.scaleBar(PLAN_SHARE)[0], 10), 1000);
    app.edit({ plan: { url, ...place, width, heading: Math.round(app.core.outlook().heading) } });
    app.open("design");
  } else if (/\.mp3$/i.test(url)) {
    app.edit({ tour: { narration: url } });
    app.open("tour");
  } else if (/\.(geo)?json$/i.test(url)) await openJson(app, url);
  else throw new Error(t("it must be a scene file, GeoJSON, a .glb or .gltf model, a picture or an MP3"));
}

async function add(app: App, files: Map<string, File>, point: Point): Promise<void> {
  const paths = [...files.keys()].filter((path) => !/(^|\/)\./.test(path));
  // What comes with a model is its own.
  const models = paths.filter((path) => /\.gl(b|tf)$/i.test(path));
  const folder = app.files.offer(files);
  for (const path of models.length > 0 ? models : paths) {
    await addFile(app, folder + path, point).catch((error: unknown) =>
      showNotice(t("{name} was not added: {reason}.", { name: path, reason: reasonOf(error).replace(/\.$/, "") })),
    );
  }
}

/** Adds files that were picked, at the middle of the view. */
export function addFiles(app: App, files: File[]): void {
  add(app, new Map(files.map((file) => [file.name, file])), [0, 0]);
}

export function connectDrop(app: App): void {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const point = pointOf(element("globe"), event);
    filesOf(event.dataTransfer).then((files) => add(app, files, point), showError);
  });
}
