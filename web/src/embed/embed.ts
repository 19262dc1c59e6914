/** /embed.js: the <gnomon-globe> element. */
import { ALLOW, CALLS, type Call, type GnomonGlobeElement, type Reply, type Request, VERSION } from "./protocol";

const home = new URL("embed", (document.currentScript as HTMLScriptElement).src);

/** The attributes that the state follows as they change. */
const LIVE = ["time", "view"];
const NOT_PARAMETERS = /^(id|class|style|title|hidden|slot|src|tabindex|role|on.*|aria-.*|data-.*)$/;

class GnomonGlobe extends HTMLElement {
  static observedAttributes = LIVE;
  private readonly frame = document.createElement("iframe");
  private origin = "";
  private loaded = false;
  private calls = 0;
  private readonly queue: Request[] = [];
  private readonly waiting = new Map<Request["id"], [(result: unknown) => void, (error: Error) => void]>();

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      ":host{display:block;height:420px}:host([hidden]){display:none}iframe{display:block;width:100%;height:100%;border:0;border-radius:inherit}",
    );
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    Object.assign(this.frame, { allow: ALLOW, loading: "lazy" });
    this.frame.onload = () => {
      this.loaded = true;
      for (const request of [{ gnomon: VERSION } as const, ...this.queue.splice(0)]) this.post(request);
    };
  }

  connectedCallback(): void {
    const address = new URL(this.getAttribute("src") ?? home, document.baseURI);
    for (const { name, value } of this.attributes) {
      // Attribute names have no capitals, so shadows.map-size stands for shadows.mapSize.
      const parameter = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      if (NOT_PARAMETERS.test(name)) continue;
      address.searchParams.set(parameter, name === "poster" ? new URL(value, document.baseURI).href : value);
    }
    this.origin = address.origin;
    Object.assign(this.frame, { src: address.href, title: this.title || "Gnomon" });
    this.shadowRoot?.append(this.frame);
    addEventListener("message", this.hear);
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.hear);
    this.frame.remove();
    this.loaded = false;
    this.queue.length = 0;
    for (const [, reject] of this.waiting.values()) reject(new Error("the globe was taken off the page"));
    this.waiting.clear();
  }

  attributeChangedCallback(name: string, _: string | null, value: string | null): void {
    if (!this.frame.isConnected || value === null) return;
    this.call("set", [{ [name]: value }]).catch(({ message }: Error) => this.emit("error", { message, fatal: false }));
  }

  call(call: Call, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request: Request = { gnomon: VERSION, id: ++this.calls, call, args: structuredClone(args) };
      this.waiting.set(request.id, [resolve, reject]);
      if (this.loaded) this.post(request);
      else this.queue.push(request);
    });
  }

  private post(request: Request): void {
    this.frame.contentWindow?.postMessage(request, this.origin);
  }

  private emit(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  private readonly hear = ({ source, origin, data }: MessageEvent<Reply | null>): void => {
    if (source !== this.frame.contentWindow || origin !== this.origin || data?.gnomon !== VERSION) return;
    if ("event" in data) {
      this.emit(data.event, data.detail);
      return;
    }
    const [resolve, reject] = this.waiting.get(data.id) ?? [];
    this.waiting.delete(data.id);
    if ("error" in data) reject?.(new Error(data.error));
    else resolve?.(data.result);
  };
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
