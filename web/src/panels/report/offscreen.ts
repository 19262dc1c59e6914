import type { App } from "../../app/app";
import type { Core } from "../../bridge/core";
import { requestDevice } from "../../bridge/device";
import { GpuHost } from "../../bridge/gpu-host";
import { fetchViewer, startViewer } from "../../bridge/viewer";
import { create } from "../../page";
import type { PartialState } from "../../state";

/** A viewer of its own, on a canvas that is not in the page. The user's view never knows of it. */
export interface Offscreen {
  core: Core;
  canvas: HTMLCanvasElement;
  /** What it has had to carry on without. */
  problems: Set<string>;
  /** Sets some fields, and waits for their picture. */
  show(fields: PartialState): Promise<void>;
}

/** Lends a square viewer to `use`, and frees it when that ends or the signal aborts. */
export async function withOffscreen<T>(
  { config, files }: App,
  sidePx: number,
  signal: AbortSignal,
  use: (viewer: Offscreen) => Promise<T>,
): Promise<T> {
  const canvas = create("canvas", {});
  const gpu = new GpuHost(canvas);
  const problems = new Set<string>();
  let fail = (_: unknown) => {};
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  failed.catch(() => {}); // the device is also lost when it is freed
  const core = await startViewer(
    { wasm: fetchViewer(), gpu, config, files },
    {
      onChange() {},
      onSubmit() {},
      onFrame() {},
      onProblem: (message) => problems.add(message),
      onSolved: (message) => problems.delete(message),
      onCrash: () => fail(new Error("the viewer has stopped")),
    },
  );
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
