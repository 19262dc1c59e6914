import { pointOf } from "./canvas";
import type { Core } from "./core";
import type { ModelReader } from "./models";
import { showNotice } from "./page";
import type { Gnomon } from "./state";

const MOST_FILES = 5000;

async function collect(entry: FileSystemEntry, files: Map<string, File>): Promise<void> {
  if (files.size >= MOST_FILES) throw new Error(`Nothing was added: drop ${MOST_FILES} files at most.`);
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

/** Stands the models that are dropped on the page on the ground under the pointer. */
export function connectDrop(canvas: HTMLCanvasElement, core: Core, gnomon: Gnomon, reader: ModelReader): void {
  const report = (error: Error) => showNotice(error.message);
  const drop = async (event: DragEvent, transfer: DataTransfer) => {
    const place = core.groundAt(...pointOf(canvas, event));
    const files = await filesOf(transfer);
    const models = [...files.keys()].filter((path) => /(^|\/)[^./][^/]*\.gl(b|tf)$/i.test(path));
    if (models.length === 0)
      throw new Error(`${[...files.keys()][0] ?? "That"} was not added: drop a .glb or .gltf file.`);
    if (!place) throw new Error(`${models[0]} was not added: drop it on the ground, not on the sky.`);
    for (const path of models) await gnomon.addModel({ url: reader.offer(path, files), ...place }).catch(report);
  };
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    drop(event, event.dataTransfer).catch(report);
  });
}
