import { embedded, showNotice } from "../page";
import { t } from "../words";
import type { Core } from "./core";
import type { GpuHost } from "./gpu-host";

const NO_WEBGPU = t(
  "This browser has no WebGPU, or has it turned off. Use a current Chrome, Edge, Safari or Firefox, with hardware acceleration on.",
);

/** Throws, saying what to do, where WebGPU cannot be had. */
export function requireWebGpu() {
  if (!isSecureContext) {
    throw new Error(
      embedded
        ? t("Browsers allow WebGPU only over HTTPS, and this globe or the page around it came over plain HTTP.")
        : t(
            "Browsers allow WebGPU only over HTTPS or from localhost, and this page came over plain HTTP. Serve it through an HTTPS proxy, or open it as localhost on the machine that runs it or through an SSH tunnel.",
          ),
    );
  }
  if (!navigator.gpu) throw new Error(NO_WEBGPU);
}

export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error(NO_WEBGPU);
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has("timestamp-query") ? ["timestamp-query"] : [],
  });
}

const PICTURE_FAILED = t("The graphics device reported an error, so the picture may be wrong.");
const MAP_FAILED = t("The graphics device reported an error, so the map was stopped.");
/** A broken pipeline raises its errors again in every frame. */
const MAX_LOGGED_ERRORS = 10;

/** Returns the handler of a device's errors. The user is told of the first, and of each that ends a map of hours. */
function errorReporter(core: Core, lost: Promise<unknown>): (message: string) => void {
  let errors = 0;
  let isLost = false;
  lost.then(() => {
    isLost = true;
  });
  return (message) => {
    if (isLost) return;
    errors++;
    if (errors <= MAX_LOGGED_ERRORS) console.error(`WebGPU: ${message}`);
    if (core.gpuFailed()) showNotice(MAP_FAILED);
    else if (errors === 1) showNotice(PICTURE_FAILED);
  };
}

/** A GPU process that has just crashed takes a moment to come back. */
const RECOVERY_DELAYS_MS = [0, 500, 2000, 5000];
/** A device that lasts this long counts as recovered. */
const STEADY_MS = 30_000;

/** Draws with a device, and with another whenever it is lost. Rejects once no device will last. */
export async function keepDevice(core: Core, gpu: GpuHost, first: GPUDevice): Promise<never> {
  let device: GPUDevice | null = first;
  for (let attempt = 0; ; attempt++) {
    if (device) {
      gpu.attach(device, errorReporter(core, device.lost));
      core.setDevice(gpu);
      const attachedAtMs = performance.now();
      await device.lost;
      core.setDevice(null);
      if (performance.now() - attachedAtMs > STEADY_MS) attempt = 0;
    }
    const delayMs = RECOVERY_DELAYS_MS[attempt];
    if (delayMs === undefined) throw new Error(t("The graphics device keeps failing. Reload the page to try again."));
    await new Promise((resume) => setTimeout(resume, delayMs));
    device = await requestDevice().catch(() => null);
  }
}
