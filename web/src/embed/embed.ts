/** /embed.js: the <gnomon-globe> element. */
import type { PartialState } from "../state";
import { Frame, MAX_LOAD_MS } from "./frame";
import { CALLS, type Call, type GnomonGlobeElement, type Reply, type Request, VERSION } from "./protocol";

// A static export (internal/server/export) replaces this path with a file's name.
const home = new URL("./embed", (document.currentScript as HTMLScriptElement).src);

/** The attributes that the state follows as they change. */
const LIVE = ["time", "view"];
const NOT_PARAMETERS = /^(id|class|style|title|hidden|slot|src|tabindex|role|on.*|aria-.*|data-.*)$/;
const STYLE = `:host{display:block;height:420px}:host([hidden]){display:none}
iframe{display:block;width:100%;height:100%;border:0;border-radius:inherit}`;

interface WaitingCall {
  request: Request;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A browser reloads an iframe that is moved in the DOM. So the element keeps the state and the pending calls. */
class GnomonGlobe extends HTMLElement {
  static observedAttributes = LIVE;
  private readonly root = this.attachShadow({ mode: "open" });
  private readonly nearView = new IntersectionObserver(
    (entries) => entries.at(-1)?.isIntersecting && this.openFrame(),
    { rootMargin: "100%" },
  );
  private frame: Frame | undefined;
  private failure: string | undefined;
  private wasConnected = false;
  private wasReady = false;
  private calls = 0;
  private readonly waiting = new Map<Request["id"], WaitingCall>();
  private savedState: PartialState = {};
  /** The attributes that savedState has taken account of. */
  private applied = new Map<string, string>();

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
  }

  connectedCallback() {
    this.wasConnected = true;
    this.failure = undefined;
    this.nearView.observe(this);
    if (this.waiting.size > 0) this.openFrame();
  }

  disconnectedCallback() {
    this.nearView.disconnect();
    this.frame?.close();
    this.frame = undefined;
    this.rejectIfOffPage();
  }

  /** With this defined, `moveBefore` leaves the frame running. */
  connectedMoveCallback() {}

  attributeChangedCallback(name: string, _: string | null, value: string | null) {
    if (!this.frame || value === null) return;
    this.applied.set(name, value);
    this.call("set", [{ [name]: value }]).catch(({ message }: Error) => {
      if (!this.frame || this.failure) this.applied.delete(name);
      else this.emit("error", { message, fatal: false });
    });
  }

  call(call: Call, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure && this.isConnected) throw new Error(this.failure);
      const request: Request = { gnomon: VERSION, id: ++this.calls, call, args: structuredClone(args) };
      this.waiting.set(request.id, { request, resolve, reject });
      if (this.frame) this.frame.post(request);
      else if (this.isConnected) this.openFrame();
      else this.rejectIfOffPage();
    });
  }

  /** A move removes the element and inserts it again at once. One that was never inserted is given longer. */
  private rejectIfOffPage() {
    const check = () => this.isConnected || this.rejectAll("the globe is not on the page");
    if (this.wasConnected) queueMicrotask(check);
    else setTimeout(check, MAX_LOAD_MS);
  }

  private rejectAll(message: string) {
    for (const { reject } of this.waiting.values()) reject(new Error(message));
    this.waiting.clear();
  }

  private openFrame() {
    if (this.frame || this.failure || !this.isConnected) return;
    this.nearView.disconnect();
    const parameters = new Map([...this.attributes].map(({ name, value }) => [name, value]));
    for (const name of parameters.keys()) if (NOT_PARAMETERS.test(name)) parameters.delete(name);
    this.dropOverriddenFields(parameters);
    try {
      this.frame = new Frame(this.addressWith(parameters), this.title || "Gnomon", this.root, {
        opened: () => this.resume(),
        replied: (reply) => this.onMessage(reply),
        failed: (message) => this.fail(message),
      });
    } catch {
      this.fail("The globe did not load: its src or its poster is not an address.");
    }
  }

  private addressWith(parameters: Map<string, string>): URL {
    const address = new URL(this.getAttribute("src") ?? home, document.baseURI);
    for (const [name, value] of parameters) {
      // Attribute names have no capitals, so shadows.map-size stands for shadows.mapSize.
      const parameter = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      address.searchParams.set(parameter, name === "poster" ? new URL(value, document.baseURI).href : value);
    }
    return address;
  }

  /** Drops the saved fields whose attributes have changed since, so that the attributes win. */
  private dropOverriddenFields(parameters: Map<string, string>) {
    for (const [name, value] of parameters) {
      if (value === this.applied.get(name)) continue;
      delete this.savedState[name.split(".")[0] as keyof PartialState];
      if (name === "time") delete this.savedState.sun;
    }
    this.applied = parameters;
  }

  private resume() {
    this.failure = undefined; // a frame that was given up on may still arrive
    this.frame?.post({ gnomon: VERSION, resume: this.savedState });
    for (const { request } of this.waiting.values()) this.frame?.post(request);
  }

  private fail(message: string) {
    this.failure = message;
    this.rejectAll(message);
    this.emit("error", { message, fatal: true });
  }

  private onMessage(reply: Reply) {
    if ("snapshot" in reply) {
      this.savedState = reply.snapshot;
    } else if ("event" in reply) {
      // A host that builds its scene on `ready` must not build it again after a move.
      if (reply.event === "ready" && this.wasReady) return;
      this.wasReady ||= reply.event === "ready";
      this.emit(reply.event, reply.detail);
    } else {
      const call = this.waiting.get(reply.id);
      this.waiting.delete(reply.id);
      if ("error" in reply) call?.reject(new Error(reply.error));
      else call?.resolve(reply.result);
    }
  }

  private emit(name: string, detail: unknown) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

for (const name of CALLS) {
  Object.defineProperty(GnomonGlobe.prototype, name, {
    value(this: GnomonGlobe, ...args: unknown[]) {
      return this.call(name, args);
    },
  });
}

if (!customElements.get("gnomon-globe")) customElements.define("gnomon-globe", GnomonGlobe);

declare global {
  interface HTMLElementTagNameMap {
    "gnomon-globe": GnomonGlobeElement;
  }
}
