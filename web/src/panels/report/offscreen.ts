import { app } from "../../app/app";
import { type Core, fetchViewer, startCore } from "../../bridge/core";
import { requestDevice } from "../../bridge/device";
import { GpuHost } from "../../bridge/gpu-host";
import { create } from "../../page";
import type { PartialState } from "../../state";

/** A second viewer, on a canvas that is not in the page. It leaves the user's view alone. */
export interface Offscreen {
  core: Core;
  canvas: HTMLCanvasElement;
  /** The problems that it has reported and not solved. */
  problems: Set<string>;
  /** Sets some fields, and waits until they are drawn. */
  show(fields: PartialState): Promise<void>;
}

/** Runs `use` with a square viewer, and frees the viewer when that ends or the signal aborts. */
export async function withOffscreen<T>(
  sidePx: number,
  signal: AbortSignal,
  use: (viewer: Offscreen) => Promise<T>,
): Promise<T> {
  const canvas = create("canvas", {});
  const gpu = new GpuHost(canvas);
  const problems = new Set<string>();
  const { promise: failed, reject: fail } = Promise.withResolvers<never>();
  failed.catch(() => {}); // the device is also lost when it is freed
  const core = await startCore({
    wasm: fetchViewer(),
    gpu,
    config: app.config,
    onProblem: (message) => problems.add(message),
    onSolved: (message) => problems.delete(message),
    onCrash: () => fail(new Error("the viewer has stopped")),
  });
  const device = await requestDevice();
  device.lost.then(() => fail(new Error("the graphics device was lost")));
  signal.addEventListener("abort", () => fail(signal.reason));
  const show = async (fields: PartialState) => {
    signal.throwIfAborted();
    const problem = core.set(fields);
    if (problem) throw new Error(problem);
    await Promise.race([new Promise<void>((resolve) => core.idle(resolve)), failed]);
  };
  try {
    gpu.attach(device, (message) => fail(new Error(message)));
    core.setDevice(gpu);
    core.resize(sidePx, sidePx);
    return await use({ core, canvas, problems, show });
  } finally {
    core.setDevice(null);
    device.destroy();
  }
}
