/** A background tab has no animation frames, nor has another site's frame while it is hidden or out of view. */
const MAX_FRAME_WAIT_MS = 250;

/** Calls back when the viewer asks to be woken, and never otherwise. */
export class Waker {
  private readonly channel = new MessageChannel();
  private posted = false;
  private frameRequest = 0;
  private frameTimer = 0;
  private timer = 0;
  private timerAtMs = Number.POSITIVE_INFINITY;

  constructor(private readonly tick: () => void) {
    this.channel.port1.onmessage = () => {
      this.posted = false;
      tick();
    };
  }

  /** A message, unlike a timer, is neither held back by 4 ms nor slowed in a hidden tab. */
  after(delayMs: number): void {
    if (delayMs <= 0) {
      if (!this.posted) this.channel.port2.postMessage(null);
      this.posted = true;
    } else if (performance.now() + delayMs < this.timerAtMs) {
      clearTimeout(this.timer);
      this.timerAtMs = performance.now() + delayMs;
      this.timer = setTimeout(() => {
        this.timerAtMs = Number.POSITIVE_INFINITY;
        this.tick();
      }, Math.ceil(delayMs));
    }
  }

  forFrame(): void {
    if (this.frameRequest) return;
    this.frameRequest = requestAnimationFrame(this.onFrame);
    this.frameTimer = setTimeout(this.onFrame, MAX_FRAME_WAIT_MS);
  }

  private readonly onFrame = (): void => {
    cancelAnimationFrame(this.frameRequest);
    clearTimeout(this.frameTimer);
    this.frameRequest = 0;
    this.tick();
  };
}
