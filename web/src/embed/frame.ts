import { ALLOW, HELLO, type Reply, type Request, VERSION } from "./protocol";

/** Waits are counted in greetings and not by the clock, so that a host page that is busy does not use them up. */
const GREETING_INTERVAL_MS = 250;
export const MAX_LOAD_MS = 30_000;
/** A browser fires `load` for its own error pages too, so only silence tells of a failure. */
const MAX_SILENCE_AFTER_LOAD_MS = 4000;

export interface FrameOwner {
  /** A widget has answered that has had none of the requests so far. */
  opened(): void;
  heard(reply: Reply): void;
  failed(message: string): void;
}

/** An iframe, and the line to the widget in it. */
export class Frame {
  private readonly iframe = document.createElement("iframe");
  /** Taken from the first reply, since the address may redirect. */
  private origin: string | undefined;
  /** Tells one load of the widget from the next. */
  private widget: { loadedAt: unknown } | undefined;
  private timer = 0;

  constructor(
    private readonly address: URL,
    title: string,
    parent: ParentNode,
    private readonly owner: FrameOwner,
  ) {
    Object.assign(this.iframe, { allow: ALLOW, title, src: address.href });
    // A widget that has answered before may only be busy starting.
    this.iframe.onload = () => this.greet(this.widget ? MAX_LOAD_MS : MAX_SILENCE_AFTER_LOAD_MS);
    addEventListener("message", this.hear);
    parent.append(this.iframe);
    this.awaitAnswer(MAX_LOAD_MS);
  }

  /** Sends nothing until a widget has answered. */
  post(request: Request): void {
    if (this.widget && this.origin) this.iframe.contentWindow?.postMessage(request, this.origin);
  }

  close(): void {
    clearTimeout(this.timer);
    removeEventListener("message", this.hear);
    this.iframe.remove();
  }

  private greet(patienceMs: number): void {
    // It holds nothing of the host's, so it may go to whatever page is there.
    this.iframe.contentWindow?.postMessage({ gnomon: VERSION, id: HELLO, call: HELLO } satisfies Request, "*");
    this.awaitAnswer(patienceMs);
  }

  private awaitAnswer(patienceMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (patienceMs > 0) this.greet(patienceMs - GREETING_INTERVAL_MS);
      else this.giveUp();
    }, GREETING_INTERVAL_MS);
  }

  private giveUp(): void {
    this.widget = undefined;
    const [page] = this.address.href.split("?");
    const causes = "the server is down, has no widget there, or does not let this site frame it";
    this.owner.failed(`The globe did not load from ${page}: ${causes}.`);
  }

  private readonly hear = ({ source, origin, data }: MessageEvent<Reply | null>): void => {
    if (source !== this.iframe.contentWindow || data?.gnomon !== VERSION) return;
    this.origin ??= origin;
    if (origin !== this.origin) return;
    if ("id" in data && data.id === HELLO) this.greeted("result" in data ? data.result : undefined);
    else this.owner.heard(data);
  };

  /** An older server's widget answers with an error, which shows as well that it is there. */
  private greeted(loadedAt: unknown): void {
    clearTimeout(this.timer);
    if (this.widget && this.widget.loadedAt === loadedAt) return;
    this.widget = { loadedAt };
    this.owner.opened();
  }
}
