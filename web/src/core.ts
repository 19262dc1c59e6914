import "wasm_exec";
import type { GpuHost } from "./gpu-host";
import type { State, Stats } from "./state";
import { Waker } from "./waker";

/** What cmd/viewer offers the page. Points on the canvas run from -1 to 1, y upward. */
export interface Core {
  tick(): void;
  draw(): void;
  gpuFinished(): void;
  resize(widthPx: number, heightPx: number): void;
  pointerDown(id: number, x: number, y: number, orbits: boolean): void;
  pointerMove(id: number, x: number, y: number): void;
  pointerUp(id: number): void;
  wheel(x: number, y: number, deltaPx: number): void;
  key(key: string, shift: boolean): boolean;
  /** Takes plain JSON values, and returns what is wrong with them. */
  set(partial: unknown): string | null;
  get(): State;
  stats(): Omit<Stats, "bytes">;
  mem: WebAssembly.Memory;
  idle(done: () => void): void;
  setDevice(host: GpuHost | null): void;
  applyParameters(pairs: [string, string][]): string[];
  parameters(): [string, string][];
}

export interface CoreOptions {
  wasm: Promise<Response>;
  gpu: GpuHost;
  imageryZoom: number;
  onChange(): void;
  onCrash(): void;
}

const TILE_TIMEOUT_MS = 60_000;

/** Gives null for any failure: the viewer falls back and tries again by itself. */
async function download<T>(path: string, read: (response: Response) => Promise<T>): Promise<T | null> {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(TILE_TIMEOUT_MS) });
    return response.ok ? await read(response) : null;
  } catch {
    return null;
  }
}

export async function startCore({ wasm, gpu, imageryZoom, onChange, onCrash }: CoreOptions): Promise<Core> {
  const core = {} as Core;
  const waker = new Waker(() => core.tick());
  const page = {
    nowMs: () => performance.now(),
    wake: (afterMs: number) => waker.after(afterMs),
    wakeForFrame: () => waker.forFrame(),
    changed: onChange,
    watchGpu: () => {
      const { device } = gpu;
      const finished = () => device === gpu.device && core.gpuFinished();
      device.queue.onSubmittedWorkDone().then(finished, finished);
    },
  };
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(wasm, { ...go.importObject, gpu: gpu.imports, page });
  gpu.memory = instance.exports.mem as WebAssembly.Memory;

  return new Promise((resolve) => {
    Object.assign(globalThis, {
      gnomonHost: {
        imageryZoom,
        fetchBytes: (path: string) => download(path, async (response) => new Uint8Array(await response.arrayBuffer())),
        fetchImage: (path: string) =>
          download(path, async (response) => gpu.keep(await createImageBitmap(await response.blob()))),
        ready: (calls: Partial<Core>) => resolve(Object.assign(core, instance.exports, calls)),
      },
    });
    go.run(instance).finally(onCrash);
  });
}
