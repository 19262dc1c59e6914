/** A background tab has no animation frames, nor has another site's frame while it is hidden or out of view. */
const MAX_FRAME_WAIT_MS = 250;

/** Returns the functions by which the viewer asks to be woken. Nothing else calls `tick`. */
export function waker(tick: () => void) {
  const channel = new MessageChannel();
  let posted = false;
  let frameRequest = 0;
  let frameTimer = 0;
  let timer = 0;
  let timerAtMs = Number.POSITIVE_INFINITY;
  channel.port1.onmessage = () => {
    posted = false;
    tick();
  };
  const onFrame = () => {
    cancelAnimationFrame(frameRequest);
    clearTimeout(frameTimer);
    frameRequest = 0;
    tick();
  };
  return {
    /** A message, unlike a timer, is neither held back by 4 ms nor slowed in a hidden tab. */
    wake(delayMs: number) {
      if (delayMs <= 0) {
        if (!posted) channel.port2.postMessage(null);
        posted = true;
      } else if (performance.now() + delayMs < timerAtMs) {
        clearTimeout(timer);
        timerAtMs = performance.now() + delayMs;
        timer = setTimeout(() => {
          timerAtMs = Number.POSITIVE_INFINITY;
          tick();
        }, Math.ceil(delayMs));
      }
    },
    wakeForFrame() {
      if (frameRequest) return;
      frameRequest = requestAnimationFrame(onFrame);
      frameTimer = setTimeout(onFrame, MAX_FRAME_WAIT_MS);
    },
  };
}
