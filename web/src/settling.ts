import type { Core } from "./bridge/core";

let waiting = 0;

/** Whether something waits for a settled picture. What plays must hold still meanwhile, or none would come. */
export function isAwaited(): boolean {
  return waiting > 0;
}

/** Resolves once the view is loaded and drawn. */
export async function settled(core: Core): Promise<void> {
  waiting++;
  await new Promise<void>((resolve) => core.idle(resolve));
  waiting--;
}
