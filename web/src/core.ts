import "wasm_exec";
import type { Config } from "./config";
import type { GpuHost } from "./gpu-host";
import type { Shadows, State, Stats } from "./state";
import { Waker } from "./waker";

/** One shadow setting, as the lab offers it. */
export interface ShadowControl {
  name: keyof Shadows;
  fallback: string | number | boolean;
  choices: string[];
  low: number;
  high: number;
  /** Why the other settings make no use of it, or "". */
  unread: string;
}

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
  addModel(model: unknown, done: (problem: string | null) => void): void;
  groundAt(x: number, y: number): { lon: number; lat: number } | null;
  /** Returns what is wrong instead, if a setting is bad in itself. */
  shadowControls(settings: unknown): ShadowControl[] | string;
  setDevice(host: GpuHost | null): void;
  applyParameters(pairs: [string, unknown][]): string[];
  parameters(): [string, unknown][];
}

export interface CoreOptions {
  wasm: Promise<Response>;
  gpu: GpuHost;
  config: Config;
  /** Gives the encoded model, or what is wrong with it. */
  fetchModel(url: string): Promise<Uint8Array | string>;
  onChange(): void;
  onFrame(): void;
  onProblem(message: string): void;
  onCrash(): void;
}

const TILE_TIMEOUT_MS = 60_000;

/** Gives a string for any failure: the viewer falls back and tries again by itself. */
async function download<T>(path: string, read: (response: Response) => Promise<T>): Promise<T | string> {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(TILE_TIMEOUT_MS) });
    return response.ok ? await read(response) : "refused";
  } catch {
    return "failed";
  }
}

export async function startCore(options: CoreOptions): Promise<Core> {
  const { wasm, gpu, config, fetchModel, onChange, onFrame, onProblem, onCrash } = options;
  const core = {} as Core;
  const waker = new Waker(() => core.tick());
  const page = {
    nowMs: () => performance.now(),
    wake: (afterMs: number) => waker.after(afterMs),
    wakeForFrame: () => waker.forFrame(),
    changed: onChange,
    watchGpu: () => {
      const { device } = gpu;
      const finished = () => {
        if (device !== gpu.device) return;
        core.gpuFinished();
        onFrame();
      };
      gpu.finished().then(finished, finished);
    },
  };
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(wasm, { ...go.importObject, gpu: gpu.imports, page });
  gpu.memory = instance.exports.mem as WebAssembly.Memory;

  return new Promise((resolve) => {
    Object.assign(globalThis, {
      gnomonHost: {
        config,
        fetchModel,
        problem: onProblem,
        fetchBytes: (path: string) =>
          download(`${path}?v=${config.version}`, async (response) => new Uint8Array(await response.arrayBuffer())),
        fetchImage: (path: string) =>
          download(`${path}?v=${config.version}`, async (response) =>
            gpu.keep(await createImageBitmap(await response.blob())),
          ),
        ready: (calls: Partial<Core>) => resolve(Object.assign(core, instance.exports, calls)),
      },
    });
    go.run(instance).finally(onCrash);
  });
}
