/** Runs cmd/worker, and gives it the files and the decoders that a model needs. */
import "wasm_exec";
import type { DracoAttribute } from "./draco";
import { fetchBeside, findBeside } from "./files";
import type { Reply, Request } from "./messages";

type Read = (
  open: (path: string, mostBytes: number) => Promise<Uint8Array>,
  done: (result: Reply["result"]) => void,
) => void;

async function meshopt(
  source: Uint8Array,
  count: number,
  stride: number,
  mode: string,
  filter: string,
): Promise<Uint8Array> {
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  return MeshoptDecoder.decodeGltfBufferAsync(count, stride, source, mode, filter);
}

async function draco(source: Uint8Array, attributes: DracoAttribute[]): Promise<Uint8Array[]> {
  return (await import("./draco")).decode(source, attributes);
}

const started = new Promise<Read>((ready, failed) => {
  Object.assign(globalThis, { gnomonHost: { ready, meshopt, draco } });
  const go = new Go();
  WebAssembly.instantiateStreaming(fetch("worker.wasm"), go.importObject)
    .then(({ instance }) => go.run(instance))
    .catch(failed)
    // Go ends only by crashing. The page hears of an error, but not of a rejection.
    .finally(() => reportError(new Error("the worker has stopped")));
});

addEventListener("message", async ({ data: { id, address, files } }: MessageEvent<Request>) => {
  (await started)(
    (path, mostBytes) => (files ? findBeside(files, address, path, mostBytes) : fetchBeside(address, path, mostBytes)),
    (result) =>
      postMessage({ id, result } satisfies Reply, { transfer: typeof result === "string" ? [] : [result.buffer] }),
  );
});
