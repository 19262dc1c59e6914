import { batch, signal } from "@preact/signals";

/** A slower result shows a progress bar. A quicker one replaces the last result without flicker. */
const QUICK_MS = 600;

export type Compute<Result> = (progress: (share: number) => void) => Promise<Result>;

export function sameInputs(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

/** Keeps the result of a slow computation up to date with its inputs. At most one run is under way at a time. */
export class Computation<Result> {
  /** A result or an error, with the inputs that gave it. */
  readonly outcome = signal<{ inputs: unknown[]; result?: Result; error?: unknown }>();
  readonly progress = signal<number>();
  readonly slow = signal(false);
  private wanted: { inputs: unknown[]; compute: Compute<Result> } | undefined;
  private running = false;

  /** `inputs` must have all that the result depends on. They are compared by identity. */
  request(inputs: unknown[], compute: Compute<Result>) {
    this.wanted = { inputs, compute };
    this.run();
  }

  /** Stops updating. A good result is kept, in case it is wanted again. */
  stop() {
    this.wanted = undefined;
    if (this.outcome.peek()?.error) this.outcome.value = undefined;
  }

  retry() {
    this.outcome.value = undefined;
    this.run();
  }

  private async run() {
    const { wanted } = this;
    const last = this.outcome.peek();
    if (this.running || !wanted || (last && sameInputs(last.inputs, wanted.inputs))) return;
    this.running = true;
    const timer = setTimeout(() => {
      this.slow.value = true;
    }, QUICK_MS);
    const found = await wanted
      .compute((share) => {
        this.progress.value = share;
      })
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error }),
      );
    clearTimeout(timer);
    this.running = false;
    batch(() => {
      this.outcome.value = { inputs: wanted.inputs, ...found };
      this.progress.value = undefined;
      if (!this.wanted || sameInputs(this.wanted.inputs, wanted.inputs)) this.slow.value = false;
    });
    this.run();
  }
}
