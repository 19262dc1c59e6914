import type { Core, Place, Point } from "../core";
import { element, problems, reasonOf } from "../page";
import type { Gnomon } from "../state";
import { t } from "../words";
import { type Answer, CALLS, type Notice, type Request, VERSION } from "./protocol";

const CHANGE_INTERVAL_MS = 100;
const HINT_MS = 1500;

/** The page as a guest in another's: it answers its parent, leaves it its scrolling, and rests out of sight. */
export class Widget {
  readonly inView: Promise<void>;
  private core: Core | undefined;
  private visible = false;
  private readonly started: Promise<Gnomon>;
  private start!: (gnomon: Gnomon) => void;
  private parentOrigin: string | undefined;
  /** Events wait here until the parent has spoken, and so said where they may go. */
  private readonly unsent: Notice[] = [];
  private hintTimer = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.started = new Promise((start, fail) => {
      this.start = start;
      problems.addEventListener("problem", (event) => {
        const [message, fatal] = [(event as CustomEvent<string>).detail, document.body.dataset.phase === "failed"];
        this.send({ event: "error", detail: { message, fatal } });
        if (fatal) fail(new Error(message));
      });
    });
    this.started.catch(() => {}); // each call hears of it
    this.inView = new Promise((seen) => {
      new IntersectionObserver((entries) => {
        this.visible = entries.at(-1)?.isIntersecting ?? false;
        this.core?.pause(!this.visible);
        if (this.visible) seen();
        else this.release();
      }).observe(canvas);
    });
    addEventListener("message", (event) => this.hear(event));
    addEventListener("blur", () => this.release());
    canvas.addEventListener("click", () => {
      canvas.classList.remove("passive");
      element("gesture").replaceChildren();
    });
    this.release();
  }

  /** Returns what to call when the state changes. */
  connect(gnomon: Gnomon, core: Core): () => void {
    this.core = core;
    core.pause(!this.visible);
    let [due, told] = [false, JSON.stringify(gnomon.get())];
    this.send({ event: "ready", detail: gnomon.get() });
    this.start(gnomon);
    return () => {
      if (!this.parentOrigin || due) return;
      due = true;
      setTimeout(() => {
        const detail = gnomon.get();
        if (JSON.stringify(detail) !== told) this.send({ event: "change", detail });
        [due, told] = [false, JSON.stringify(detail)];
      }, CHANGE_INTERVAL_MS);
    };
  }

  clicked([x, y]: Point, ground: Place | null): void {
    const detail = { x: ((1 + x) / 2) * innerWidth, y: ((1 - y) / 2) * innerHeight, ground };
    if (this.parentOrigin) this.send({ event: "click", detail });
  }

  /** A finger scrolls the host page until the globe is tapped, and a wheel does unless Ctrl is held. */
  ignores(event: PointerEvent | WheelEvent): boolean {
    const wheel = event instanceof WheelEvent;
    const passive = wheel
      ? !event.ctrlKey && !event.metaKey
      : event.pointerType === "touch" && this.canvas.classList.contains("passive");
    if (!passive || document.fullscreenElement || parent === window) return false;
    const hint = element("gesture");
    hint.textContent = wheel ? t("Hold Ctrl or ⌘ and scroll to zoom") : t("Tap the globe to move it");
    clearTimeout(this.hintTimer);
    this.hintTimer = setTimeout(() => hint.replaceChildren(), HINT_MS);
    return true;
  }

  private release(): void {
    this.canvas.classList.toggle("passive", parent !== window);
  }

  private send(message: Answer | Notice): void {
    if (this.parentOrigin) parent.postMessage({ gnomon: VERSION, ...message }, this.parentOrigin);
    else if ("event" in message) this.unsent.push(message);
  }

  private async hear({ source, origin, data }: MessageEvent<Request | null>): Promise<void> {
    if (source !== parent || parent === window || data?.gnomon === undefined) return;
    // A page from a file has no origin to name. This frame ends with it, so no other can be the parent.
    this.parentOrigin = origin === "null" ? "*" : origin;
    for (const notice of this.unsent.splice(0)) this.send(notice);
    const { gnomon: version, id, call, args = [] } = data;
    try {
      if (version !== VERSION) throw new Error(`gnomon must be ${VERSION}, the version of these messages`);
      if (call === undefined) return;
      if (!CALLS.includes(call)) throw new Error(`call must be one of ${CALLS.join(", ")}`);
      if (!Array.isArray(args)) throw new Error("args must be a list");
      const gnomon = await this.started;
      if (document.body.dataset.phase === "failed") throw new Error(element("failure").textContent ?? "");
      this.send({ id, result: await Reflect.apply(gnomon[call], gnomon, args) });
    } catch (error) {
      this.send({ id, error: reasonOf(error) });
    }
  }
}
