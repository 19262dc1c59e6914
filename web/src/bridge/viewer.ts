import { BUILD_QUERY, type Config } from "../config";
import { reasonOf } from "../page";
import type { Files } from "../work/files";
import { type Core, type CoreOptions, startCore } from "./core";
import type { GpuHost } from "./gpu-host";

export type Listeners = Omit<CoreOptions, "wasm" | "gpu" | "config" | "fetchModel" | "fetchPlan">;

export function fetchViewer(): Promise<Response> {
  return fetch(`viewer.wasm${BUILD_QUERY}`);
}

/** Starts a viewer that reads the page's files. The page has one, and a report another. */
export function startViewer(
  { wasm, gpu, config, files }: { wasm: Promise<Response>; gpu: GpuHost; config: Config; files: Files },
  listeners: Listeners,
): Promise<Core> {
  return startCore({
    wasm,
    gpu,
    config,
    fetchModel: (url, zUp, centred) => files.reader.run("model", { url, zUp, centred }).catch(reasonOf),
    fetchPlan: (url) => files.plan(url),
    ...listeners,
  });
}
