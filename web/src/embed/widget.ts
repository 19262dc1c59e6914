import type { Core, Point } from "../bridge/core";
import { element, globe, problems, reasonOf, showNotice } from "../page";
import type { Gnomon, PartialState, Place } from "../state";
import { t } from "../words";
import {
  type Answer,
  CALLS,
  type Call,
  CHANGING_CALLS,
  HELLO,
  type Notice,
  type Request,
  type Snapshot,
  VERSION,
} from "./protocol";

const CHANGE_INTERVAL_MS = 100;
const HINT_MS = 1500;
/** Tells this load of the widget from the next. */
const LOADED_AT = performance.timeOrigin;

/**
 * The page inside another site's frame. It answers the host's messages, lets the host scroll, and pauses out of view.
 */
export class Widget {
  /** Resolves when there is a reason to start: the widget is in view, or has had a call. */
  readonly wanted = Promise.withResolvers<void>();
  private core: Core | undefined;
  private visible = false;
  private readonly started = Promise.withResolvers<Gnomon>();
  private failure: string | undefined;
  private readonly unanswered = new Set<Request>();
  private parentOrigin: string | undefined;
  private sendsSnapshots = false;
  /** Events wait here until the parent has sent a message, which gives the origin to send them to. */
  private readonly unsent: Notice[] = [];
  private hintTimer = 0;

  constructor() {
    problems.report = (message) => this.report(message);
    new IntersectionObserver((entries) => {
      this.visible = entries.at(-1)?.isIntersecting ?? false;
      this.core?.pause(!this.visible);
      if (this.visible) this.wanted.resolve();
      else this.release();
    }).observe(globe);
    addEventListener("message", (event) => this.onMessage(event));
    addEventListener("blur", () => this.release());
    globe.addEventListener("click", () => {
      globe.classList.remove("passive");
      element("gesture").replaceChildren();
    });
    this.release();
  }

  /** Returns what to call when the state changes. */
  connect(gnomon: Gnomon, core: Core): () => void {
    this.core = core;
    core.pause(!this.visible);
    let due = false;
    let told = JSON.stringify(gnomon.get());
    this.send({ event: "ready", detail: gnomon.get() });
    this.started.resolve(gnomon);
    return () => {
      if (!this.parentOrigin || due) return;
      due = true;
      setTimeout(() => {
        due = false;
        const detail = gnomon.get();
        const text = JSON.stringify(detail);
        if (text === told) return;
        told = text;
        this.sendSnapshot();
        this.send({ event: "change", detail });
      }, CHANGE_INTERVAL_MS);
    };
  }

  clicked([x, y]: Point, ground: Place | null) {
    const detail = { x: ((1 + x) / 2) * innerWidth, y: ((1 - y) / 2) * innerHeight, ground };
    if (this.parentOrigin) this.send({ event: "click", detail });
  }

  /** A finger scrolls the host page until the globe is tapped, and a wheel does unless Ctrl is held. */
  ignores(event: PointerEvent | WheelEvent): boolean {
    const wheel = event instanceof WheelEvent;
    const passive = wheel
      ? !event.ctrlKey && !event.metaKey
      : event.pointerType === "touch" && globe.classList.contains("passive");
    if (!passive || document.fullscreenElement || parent === window) return false;
    const hint = element("gesture");
    hint.textContent = wheel ? t("Hold Ctrl or ⌘ and scroll to zoom") : t("Tap the globe to move it");
    clearTimeout(this.hintTimer);
    this.hintTimer = setTimeout(() => hint.replaceChildren(), HINT_MS);
    return true;
  }

  private release() {
    globe.classList.toggle("passive", parent !== window);
  }

  private send(message: Answer | Notice | Snapshot) {
    if (this.parentOrigin) parent.postMessage({ gnomon: VERSION, ...message }, this.parentOrigin);
    else if ("event" in message) this.unsent.push(message);
  }

  /** The core's state, unlike the public one, tells a model's scale that was given from one that was not. */
  private sendSnapshot() {
    if (this.sendsSnapshots && this.core) this.send({ snapshot: this.core.get() });
  }

  private report(message: string) {
    const fatal = document.body.dataset.phase === "failed";
    this.send({ event: "error", detail: { message, fatal } });
    if (!fatal) return;
    this.failure ??= message;
    for (const request of this.unanswered) this.answer(request, { error: message });
  }

  private answer(request: Request, outcome: { result: unknown } | { error: string }) {
    if (!this.unanswered.has(request)) return;
    this.send({ id: request.id, ...outcome });
    this.unanswered.delete(request);
  }

  private async onMessage({ source, origin, data }: MessageEvent<Request | null>) {
    if (source !== parent || parent === window || data?.gnomon === undefined) return;
    // The element has not yet seen that this frame reloaded. It will restore the state, and then ask again.
    if (data.loadedAt !== undefined && data.loadedAt !== LOADED_AT) return;
    // A file: page has no origin to target. "*" is safe, since this frame cannot outlive its parent.
    this.parentOrigin = origin === "null" ? "*" : origin;
    for (const notice of this.unsent.splice(0)) this.send(notice);
    const { gnomon: version, call, args = [], resume } = data;
    if (version === VERSION && call === undefined) {
      if (resume) this.resume(resume);
      return;
    }
    this.unanswered.add(data);
    try {
      if (version !== VERSION) throw new Error(`gnomon must be ${VERSION}, the version of these messages`);
      this.answer(data, { result: call === HELLO ? LOADED_AT : await this.run(call, args) });
    } catch (error) {
      this.answer(data, { error: reasonOf(error) });
    }
  }

  private async resume(state: PartialState) {
    const gnomon = await this.started.promise;
    try {
      gnomon.set(state);
    } catch (error) {
      showNotice(reasonOf(error));
    }
    this.sendsSnapshots = true;
    this.sendSnapshot();
  }

  private async run(call: Call | undefined, args: unknown): Promise<unknown> {
    if (!call || !CALLS.includes(call)) throw new Error(`call must be one of ${CALLS.join(", ")}`);
    if (!Array.isArray(args)) throw new Error("args must be a list");
    if (this.failure) throw new Error(this.failure);
    this.wanted.resolve();
    const gnomon = await this.started.promise;
    const result = await Reflect.apply(gnomon[call], gnomon, args);
    if (CHANGING_CALLS.includes(call)) this.sendSnapshot();
    return result;
  }
}
