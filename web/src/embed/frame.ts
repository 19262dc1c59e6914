import { ALLOW, HELLO, type Reply, type Request, VERSION } from "./protocol";

/** Timeouts count handshake attempts instead of clock time, so that a busy host page does not use them up. */
const HANDSHAKE_INTERVAL_MS = 250;
export const MAX_LOAD_MS = 30_000;
/** A browser fires `load` for its own error pages too, so only silence tells of a failure. */
const MAX_SILENCE_AFTER_LOAD_MS = 4000;

export interface FrameOwner {
  /** A newly loaded widget has answered the handshake. It has had none of the requests so far. */
  opened(): void;
  replied(reply: Reply): void;
  failed(message: string): void;
}

/** An iframe, and the message channel to the widget in it. */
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
    this.iframe.onload = () => this.sendHandshake(this.widget ? MAX_LOAD_MS : MAX_SILENCE_AFTER_LOAD_MS);
    addEventListener("message", this.onMessage);
    parent.append(this.iframe);
    this.awaitAnswer(MAX_LOAD_MS);
  }

  /** Sends nothing until a widget has answered. */
  post(request: Request) {
    if (!this.widget || !this.origin) return;
    this.iframe.contentWindow?.postMessage({ ...request, ...this.widget } satisfies Request, this.origin);
  }

  close() {
    clearTimeout(this.timer);
    removeEventListener("message", this.onMessage);
    this.iframe.remove();
  }

  private sendHandshake(timeoutMs: number) {
    // The handshake holds none of the host's data, so it may go to any origin.
    this.iframe.contentWindow?.postMessage({ gnomon: VERSION, id: HELLO, call: HELLO } satisfies Request, "*");
    this.awaitAnswer(timeoutMs);
  }

  private awaitAnswer(timeoutMs: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (timeoutMs > 0) this.sendHandshake(timeoutMs - HANDSHAKE_INTERVAL_MS);
      else this.giveUp();
    }, HANDSHAKE_INTERVAL_MS);
  }

  private giveUp() {
    this.widget = undefined;
    const [page] = this.address.href.split("?");
    const causes = "the server is down, has no widget there, or does not let this site frame it";
    this.owner.failed(`The globe did not load from ${page}: ${causes}.`);
  }

  private readonly onMessage = ({ source, origin, data }: MessageEvent<Reply | null>) => {
    if (source !== this.iframe.contentWindow || data?.gnomon !== VERSION) return;
    this.origin ??= origin;
    if (origin !== this.origin) return;
    if ("id" in data && data.id === HELLO) this.onHandshake("result" in data ? data.result : undefined);
    else this.owner.replied(data);
  };

  /** An older server's widget answers the handshake with an error, which also shows that it has loaded. */
  private onHandshake(loadedAt: unknown) {
    clearTimeout(this.timer);
    if (this.widget && this.widget.loadedAt === loadedAt) return;
    this.widget = { loadedAt };
    this.owner.opened();
  }
}
