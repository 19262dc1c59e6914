import type { Size } from "../bridge/canvas";
import type { Core, Located, Point } from "../bridge/core";
import { create } from "../page";

export const SUN = "#ffc94d";
export const WHITE = "#ffffff";
export const TEAL = "#5ff0dc";
const HALO = "rgb(12 16 26 / 70%)";

/** Draws in 2D over the globe. Its canvas stays hidden, with no size, until something is drawn. */
export class Painter {
  private prepared: CanvasRenderingContext2D | undefined;

  constructor(
    readonly core: Core,
    private readonly canvas: HTMLCanvasElement,
    private readonly size: Size,
  ) {}

  private get context(): CanvasRenderingContext2D {
    if (this.prepared) return this.prepared;
    const { canvas } = this;
    Object.assign(canvas, {
      width: this.size.width * devicePixelRatio,
      height: this.size.height * devicePixelRatio,
      hidden: false,
    });
    this.prepared = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.prepared.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(this.prepared, {
      lineJoin: "round",
      lineCap: "round",
      textAlign: "center",
      textBaseline: "middle",
      font: "600 12px system-ui, sans-serif",
    });
  }

  pixel([x, y]: Point): Point {
    return [((1 + x) / 2) * this.size.width, ((1 - y) / 2) * this.size.height];
  }

  lines(runs: Point[][], colour: string, widthPx: number, dashes: number[] = []) {
    const { context } = this;
    this.trace(runs);
    context.setLineDash(dashes);
    this.stroke(HALO, widthPx + 2);
    this.stroke(colour, widthPx);
    context.setLineDash([]);
  }

  /** Dims the inside of a closed loop, so that lines over it stand out. A loop that is clipped is left alone. */
  dim(runs: Point[][]) {
    if (runs.length !== 1 || String(runs[0]?.[0]) !== String(runs[0]?.at(-1))) return;
    this.trace(runs);
    Object.assign(this.context, { fillStyle: "rgb(12 16 26 / 22%)" }).fill();
  }

  ring(corners: Located[], colour: string) {
    this.lines(this.core.projectLine([...corners, ...corners.slice(0, 1)]), colour, 2);
  }

  dot(at: Point | null | undefined, colour: string, radiusPx: number) {
    if (!at) return;
    this.context.beginPath();
    this.context.arc(...this.pixel(at), radiusPx, 0, 2 * Math.PI);
    this.stroke(HALO, 3);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  label(at: Point | null | undefined, text: string, colour: string, upPx = 0) {
    if (!at) return;
    const [x, y] = this.pixel(at);
    Object.assign(this.context, { strokeStyle: HALO, lineWidth: 4, fillStyle: colour });
    this.context.strokeText(text, x, y - upPx);
    this.context.fillText(text, x, y - upPx);
  }

  private trace(runs: Point[][]) {
    this.context.beginPath();
    for (const run of runs) {
      for (const [i, point] of run.entries()) this.context[i > 0 ? "lineTo" : "moveTo"](...this.pixel(point));
    }
  }

  private stroke(strokeStyle: string, lineWidth: number) {
    Object.assign(this.context, { strokeStyle, lineWidth }).stroke();
  }
}

/** Copies a globe with what is drawn over it. A WebGPU canvas can be read only in the task that drew it. */
export function flatten(globe: HTMLCanvasElement, overlay: HTMLCanvasElement): HTMLCanvasElement {
  const copy = create("canvas", { width: globe.width, height: globe.height });
  const layers = overlay.hidden ? [globe] : [globe, overlay];
  for (const layer of layers) copy.getContext("2d")?.drawImage(layer, 0, 0, copy.width, copy.height);
  return copy;
}
