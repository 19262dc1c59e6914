import type { Reply, Request } from "./worker/messages";

/** As state.DroppedPrefix. */
const DROPPED = "dropped:";

/** Has models read in a worker, which lives only while there is one to read. */
export class ModelReader {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (result: Reply["result"]) => void>();
  private requests = 0;
  private readonly dropped = new Map<string, Omit<Request, "id">>();

  /** Returns a URL for one of some files, good until the page closes. */
  offer(path: string, files: Map<string, File>): string {
    const url = `${DROPPED}${this.dropped.size + 1}/${path}`;
    this.dropped.set(url, { address: path, files });
    return url;
  }

  /** Gives the encoded model, or what is wrong with it. */
  async read(url: string): Promise<Reply["result"]> {
    if (!URL.canParse(url, document.baseURI)) return "its address is not a URL";
    const request = this.dropped.get(url) ?? { address: new URL(url, document.baseURI).href, files: undefined };
    const id = this.requests++;
    this.worker ??= this.start();
    this.worker.postMessage({ id, ...request } satisfies Request);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  private start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.finish(data);
    worker.onerror = () => {
      for (const id of this.waiting.keys())
        this.finish({ id, result: "the reader of models did not load, or ran out of memory" });
    };
    return worker;
  }

  private finish({ id, result }: Reply): void {
    this.waiting.get(id)?.(result);
    this.waiting.delete(id);
    if (this.waiting.size === 0) {
      this.worker?.terminate();
      this.worker = undefined;
    }
  }
}
