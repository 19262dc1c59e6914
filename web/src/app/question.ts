import { batch, signal } from "@preact/signals";

/** An answer that takes longer than this shows its progress. A quicker one takes the last one's place with no flicker. */
const QUICK_MS = 600;

export type Ask<Result> = (progress: (share: number) => void) => Promise<Result>;

/** An answer or a failure, with all that it was asked for. */
export interface Outcome<Result> {
  given: unknown[];
  result?: Result;
  error?: unknown;
}

export function isSameGiven(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

/** Keeps the answer to one slow question up to date, with one asking under way at most. */
export class Question<Result> {
  readonly outcome = signal<Outcome<Result> | undefined>(undefined);
  readonly progress = signal<number | undefined>(undefined);
  readonly slow = signal(false);
  private wanted: { given: unknown[]; ask: Ask<Result> } | undefined;
  private asking = false;

  /** `given` has all that the answer depends on, to be compared by identity. */
  want(given: unknown[], ask: Ask<Result>): void {
    this.wanted = { given, ask };
    this.run();
  }

  /** Asks no more, but keeps a good answer for when it is wanted again. */
  rest(): void {
    this.wanted = undefined;
    if (this.outcome.peek()?.error) this.outcome.value = undefined;
  }

  retry(): void {
    this.outcome.value = undefined;
    this.run();
  }

  private async run(): Promise<void> {
    const { wanted } = this;
    const last = this.outcome.peek();
    if (this.asking || !wanted || (last && isSameGiven(last.given, wanted.given))) return;
    this.asking = true;
    const timer = setTimeout(() => {
      this.slow.value = true;
    }, QUICK_MS);
    const found = await wanted
      .ask((share) => {
        this.progress.value = share;
      })
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error }),
      );
    clearTimeout(timer);
    this.asking = false;
    batch(() => {
      this.outcome.value = { given: wanted.given, ...found };
      this.progress.value = undefined;
      if (!this.wanted || isSameGiven(this.wanted.given, wanted.given)) this.slow.value = false;
    });
    this.run();
  }
}
