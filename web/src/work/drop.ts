import { pointOf } from "../bridge/canvas";
import { chooseFiles, showError } from "../page";
import { t } from "../words";
import { addFiles } from "./importer";

const MAX_FILES = 5000;

async function collect(entry: FileSystemEntry, files: Map<string, File>) {
  if (files.size >= MAX_FILES) throw new Error(t("Nothing was added: drop {max} files at most.", { max: MAX_FILES }));
  if (entry.isFile) {
    const file = await new Promise<File>((found, failed) => (entry as FileSystemFileEntry).file(found, failed));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    // Hidden files, such as .DS_Store, are skipped.
    for (const inner of entries.filter(({ name }) => !name.startsWith("."))) await collect(inner, files);
  }
}

/** Loose files from two folders may have one name. */
function addLoose(files: Map<string, File>, file: File) {
  files.set(files.has(file.name) ? `${files.size}/${file.name}` : file.name, file);
}

async function filesOf({ items }: DataTransfer): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  // The items are gone once the event has been handled.
  for (const [file, entry] of [...items].map((item) => [item.getAsFile(), item.webkitGetAsEntry()] as const)) {
    if (entry?.isDirectory) await collect(entry, files);
    else if (file) addLoose(files, file);
  }
  return files;
}

/** Asks for files, and adds them at the middle of the view. */
export function pickFiles() {
  chooseFiles("", (picked) => {
    const files = new Map<string, File>();
    for (const file of picked) addLoose(files, file);
    addFiles(files, [0, 0]).catch(showError);
  });
}

export function connectDrop() {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const point = pointOf(event);
    filesOf(event.dataTransfer)
      .then((files) => addFiles(files, point))
      .catch(showError);
  });
}
