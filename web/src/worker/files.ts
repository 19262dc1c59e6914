import { DROPPED_PREFIX } from "../state";

const TIMEOUT_MS = 300_000;

function tooLarge(maxBytes: number): Error {
  return new Error(`it is larger than ${maxBytes / 2 ** 20} MB`);
}

async function fetchFile(address: string, path: string, maxBytes: number): Promise<Blob> {
  const url = path ? new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, address) : address;
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), referrerPolicy: "no-referrer" }).catch(
    () => {
      throw new Error("it could not be fetched; another site must allow that with CORS");
    },
  );
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (Number(response.headers.get("Content-Length")) > maxBytes) throw tooLarge(maxBytes);
  const reader = response.body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let bytes = 0, next = await reader?.read(); next?.value; next = await reader?.read()) {
    bytes += next.value.length;
    if (bytes > maxBytes) throw tooLarge(maxBytes);
    chunks.push(next.value);
  }
  return new Blob(chunks, { type: response.headers.get("Content-Type") ?? "" });
}

function readHeld(file: Blob | undefined, maxBytes: number): Blob {
  if (!file) throw new Error("drop that file with it, or their folder");
  if (file.size > maxBytes) throw tooLarge(maxBytes);
  return file;
}

/** Reads a file that the state names or, if `path` is not "", one that this file refers to on the web. */
export async function readFile(
  { base, files }: { base: string; files: Map<string, Blob> },
  url: string,
  path: string,
  maxBytes: number,
): Promise<Blob> {
  if (url.startsWith(DROPPED_PREFIX)) return readHeld(files.get(url.slice(DROPPED_PREFIX.length)), maxBytes);
  if (!URL.canParse(url, base)) throw new Error("its address is not a URL");
  return fetchFile(new URL(url, base).href, path, maxBytes);
}
