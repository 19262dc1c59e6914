import { BUILD_QUERY } from "../config";
import type { Jobs, Reply, Request } from "./messages";

interface PendingJob {
  resolve(result: unknown): void;
  reject(error: Error): void;
  progress: ((share: number) => void) | undefined;
}

/** A worker that starts for its first job, and ends once it has had none for a while. */
export class WorkerClient {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, PendingJob>();
  private requests = 0;
  private timer = 0;

  constructor(
    private readonly files: Map<string, Blob>,
    private readonly idleLifetimeMs: number,
  ) {}

  run<Job extends keyof Jobs>(job: Job, input: Jobs[Job][0], progress?: PendingJob["progress"]): Promise<Jobs[Job][1]> {
    const id = this.requests++;
    clearTimeout(this.timer);
    this.worker ??= this.start();
    this.worker.postMessage({ id, job, input, base: document.baseURI, files: this.files } satisfies Request);
    return new Promise((resolve, reject) =>
      this.waiting.set(id, { resolve: resolve as PendingJob["resolve"], reject, progress }),
    );
  }

  get busy(): boolean {
    return this.waiting.size > 0;
  }

  /** Fails every job that is under way. */
  stop(reason: Error) {
    this.worker?.terminate();
    this.worker = undefined;
    for (const pending of this.waiting.values()) pending.reject(reason);
    this.waiting.clear();
  }

  private start(): Worker {
    const worker = new Worker(`worker.js${BUILD_QUERY}`, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.onMessage(data);
    worker.onerror = () => this.stop(new Error("the worker did not load, or ran out of memory"));
    return worker;
  }

  private onMessage(reply: Reply) {
    const pending = this.waiting.get(reply.id);
    if ("progress" in reply) {
      pending?.progress?.(reply.progress);
      return;
    }
    if ("problem" in reply) pending?.reject(new Error(reply.problem));
    else pending?.resolve(reply.result);
    this.waiting.delete(reply.id);
    if (this.waiting.size === 0) this.timer = setTimeout(() => this.stop(new Error("idle")), this.idleLifetimeMs);
  }
}
