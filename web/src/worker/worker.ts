/** Runs cmd/worker, and gives it the files, the tiles and the decoders that a job needs. */
import "wasm_exec";
import { zoneNamed } from "../bridge/zones";
import type { DracoAttribute } from "./draco";
import { readFile } from "./files";
import type { Reply, Request } from "./messages";

interface Client {
  read(url: string, path: string, maxBytes: number): Promise<Uint8Array>;
  pathsIn(folder: string): string[];
  progress(share: number): void;
  /** Takes a model's bytes, or else JSON. */
  finish(result: Uint8Array | string): void;
  fail(problem: string): void;
}

type Run = (job: string, input: string, client: Client) => void;

const TILE_TIMEOUT_MS = 60_000;

async function tile(path: string): Promise<Uint8Array> {
  const response = await fetch(path, { signal: AbortSignal.timeout(TILE_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function meshopt(source: Uint8Array, count: number, stride: number, mode: string, filter: string) {
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  return MeshoptDecoder.decodeGltfBufferAsync(count, stride, source, mode, filter);
}

async function draco(source: Uint8Array, attributes: DracoAttribute[]) {
  return (await import("./draco")).decode(source, attributes);
}

const started = new Promise<Run>((ready, failed) => {
  Object.assign(globalThis, { gnomonHost: { ready, meshopt, draco, tile, zoneNamed } });
  const go = new Go();
  WebAssembly.instantiateStreaming(fetch(`worker.wasm${location.search}`), go.importObject)
    .then(({ instance }) => go.run(instance))
    .catch(failed)
    // Go ends only by crashing. The page is told of a worker's uncaught errors, but not of its rejections.
    .finally(() => reportError(new Error("the worker has stopped")));
});

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  const { id } = request;
  const reply = (message: Reply, transfer: Transferable[] = []) => postMessage(message, { transfer });
  (await started)(request.job, JSON.stringify(request.input), {
    read: async (...file) => new Uint8Array(await (await readFile(request, ...file)).arrayBuffer()),
    pathsIn: (folder) => [...request.files.keys()].filter((path) => path.startsWith(folder)),
    progress: (progress) => reply({ id, progress }),
    finish: (result) =>
      typeof result === "string" ? reply({ id, result: JSON.parse(result) }) : reply({ id, result }, [result.buffer]),
    fail: (problem) => reply({ id, problem }),
  });
});
