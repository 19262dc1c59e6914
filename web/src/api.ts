import { measureCanvas } from "./canvas";
import type { Core } from "./core";
import type { Gnomon } from "./state";

/** Through JSON, a Date becomes its time and an undefined field is left out. Go could not survive a getter that throws. */
function plain(partial: unknown): unknown {
  const text = JSON.stringify(partial, (_, value) => (typeof value === "bigint" ? String(value) : value));
  return JSON.parse(text ?? "null");
}

export function publicApi(core: Core, canvas: HTMLCanvasElement): Gnomon {
  return {
    set(partial) {
      const problem = core.set(plain(partial));
      if (problem) throw new TypeError(problem);
    },
    get: core.get,
    async addModel(model) {
      const problem = await new Promise<string | null>((done) => core.addModel(plain(model), done));
      if (problem) throw new Error(problem);
    },
    stats() {
      const stats = core.stats();
      return { ...stats, bytes: stats.gpuBytes + core.mem.buffer.byteLength };
    },
    // A resize may not have been observed yet.
    draw() {
      measureCanvas(canvas, core);
      core.draw();
    },
    idle() {
      measureCanvas(canvas, core);
      return new Promise((resolve) => core.idle(resolve));
    },
  };
}
