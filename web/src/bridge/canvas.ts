import type { Core, Point } from "./core";

/** A larger canvas is drawn at this many pixels and stretched, to stay inside the memory budget. */
const MAX_PIXELS = 2560 * 1440;
/** WebGPU's default limit on a texture's side. */
const MAX_SIDE_PX = 8192;
/** By WheelEvent.deltaMode: a pixel, a line, a page. */
const WHEEL_UNITS_PX = [1, 33, 400];
/** A trackpad's pinch arrives as a wheel with Control held, in small steps. */
const PINCH_GAIN = 5;
const PINCH_STEP_PX = 50;
/** A press that strays farther than this is a drag. */
const CLICK_SLOP_PX = 6;

/** In CSS pixels. */
export interface Size {
  width: number;
  height: number;
}

/** The size of a canvas that has never been visible. */
const DEFAULT_SIZE: Size = { width: 640, height: 420 };
const lastSizes = new WeakMap<HTMLCanvasElement, Size>();

/** The canvas's size in CSS pixels. While it is hidden or has no area, that is the size that it last had. */
export function sizeOf(canvas: HTMLCanvasElement): Size {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (width > 0 && height > 0) lastSizes.set(canvas, { width, height });
  return lastSizes.get(canvas) ?? DEFAULT_SIZE;
}

/** Tells the viewer the canvas's size in device pixels. */
export function measureCanvas(canvas: HTMLCanvasElement, core: Core): void {
  const { width, height } = sizeOf(canvas);
  const scale = Math.min(
    devicePixelRatio,
    Math.sqrt(MAX_PIXELS / (width * height)),
    MAX_SIDE_PX / Math.max(width, height),
  );
  core.resize(Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale)));
}

/** Where an event is on the canvas: from -1 to 1, y upward. */
export function pointOf(canvas: HTMLCanvasElement, { clientX, clientY }: MouseEvent): Point {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/** Follows the pointer during a drag. */
export type Drag = (to: Point) => void;

/** What the page does with the pointer before the camera gets it. */
export interface CanvasHooks {
  /** Returns true for an event that is meant for the page around the widget. */
  ignores(event: PointerEvent | WheelEvent): boolean;
  grab(point: Point): Drag | undefined;
  click(point: Point): void;
}

function connectPointers(canvas: HTMLCanvasElement, core: Core, hooks: CanvasHooks): void {
  let press: PointerEvent | undefined;
  let drag: Drag | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    const plain = event.isPrimary && event.button === 0 && !event.ctrlKey && !event.shiftKey;
    press = plain ? event : undefined;
    drag = undefined;
    if (hooks.ignores(event)) return;
    canvas.setPointerCapture(event.pointerId);
    if (plain) drag = hooks.grab(pointOf(canvas, event));
    if (!drag) core.pointerDown(event.pointerId, ...pointOf(canvas, event), !plain && event.isPrimary);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= CLICK_SLOP_PX) return;
    press = undefined;
    drag?.(pointOf(canvas, event));
    core.pointerMove(event.pointerId, ...pointOf(canvas, event));
  });
  for (const ending of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(ending, (event) => {
      core.pointerUp(event.pointerId);
      if (press && !drag && ending === "pointerup") hooks.click(pointOf(canvas, event));
      press = undefined;
      drag = undefined;
    });
  }
}

/** Passes the canvas's size, pointers, wheel and keys on to the viewer. */
export function connectCanvas(canvas: HTMLCanvasElement, core: Core, hooks: CanvasHooks): void {
  measureCanvas(canvas, core);
  new ResizeObserver(() => measureCanvas(canvas, core)).observe(canvas);
  connectPointers(canvas, core, hooks);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (hooks.ignores(event)) return;
      event.preventDefault();
      const deltaPx = event.deltaY * (WHEEL_UNITS_PX[event.deltaMode] ?? 1);
      const pinches = event.ctrlKey && Math.abs(deltaPx) < PINCH_STEP_PX;
      core.wheel(...pointOf(canvas, event), deltaPx * (pinches ? PINCH_GAIN : 1));
    },
    { passive: false },
  );
  addEventListener("keydown", (event) => {
    const forGlobe = event.target === canvas || event.target === document.body;
    const forBrowser = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target === canvas && event.key === "Enter") hooks.click([0, 0]);
    if (forGlobe && !forBrowser && core.key(event.key, event.shiftKey)) event.preventDefault();
  });
}
