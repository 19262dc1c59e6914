import type { Core } from "./bridge/core";

let waiting = 0;

/** Whether a caller is waiting for the viewer to be idle. Playback must pause meanwhile, or it never would be. */
export function isIdleAwaited(): boolean {
  return waiting > 0;
}

/** Resolves once the view is loaded and drawn. */
export async function whenIdle(core: Core) {
  waiting++;
  await new Promise<void>((resolve) => core.idle(resolve));
  waiting--;
}
