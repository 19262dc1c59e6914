import type { Core } from "./core";

/** A larger canvas is drawn at this many pixels and stretched, to stay inside the memory budget. */
const MOST_PIXELS = 2560 * 1440;
/** WebGPU's default limit on a texture's side. */
const LONGEST_SIDE_PX = 8192;
/** By WheelEvent.deltaMode: a pixel, a line, a page. */
const WHEEL_UNITS_PX = [1, 33, 400];
/** A trackpad's pinch arrives as a wheel with Control held, in small steps. */
const PINCH_GAIN = 5;

/** Tells the viewer the canvas's size in device pixels. */
export function measureCanvas(canvas: HTMLCanvasElement, core: Core): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = Math.min(
    devicePixelRatio,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE_PX / Math.max(width, height),
  );
  core.resize(Math.round(width * scale), Math.round(height * scale));
}

/** Where an event is on the canvas, which fills the window: from -1 to 1, y upward. */
export function pointOf(canvas: HTMLCanvasElement, { clientX, clientY }: MouseEvent): [number, number] {
  return [(2 * clientX) / canvas.clientWidth - 1, 1 - (2 * clientY) / canvas.clientHeight];
}

/** Passes the canvas's size, pointers, wheel and keys on to the viewer. */
export function connectCanvas(canvas: HTMLCanvasElement, core: Core): void {
  measureCanvas(canvas, core);
  new ResizeObserver(() => measureCanvas(canvas, core)).observe(canvas);

  const point = (event: MouseEvent) => pointOf(canvas, event);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    core.pointerDown(event.pointerId, ...point(event), event.button !== 0 || event.ctrlKey || event.shiftKey);
  });
  canvas.addEventListener("pointermove", (event) => core.pointerMove(event.pointerId, ...point(event)));
  for (const ending of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(ending, (event) => core.pointerUp(event.pointerId));
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unitPx = (WHEEL_UNITS_PX[event.deltaMode] ?? 1) * (event.ctrlKey ? PINCH_GAIN : 1);
      core.wheel(...point(event), event.deltaY * unitPx);
    },
    { passive: false },
  );
  addEventListener("keydown", (event) => {
    const forGlobe = event.target === canvas || event.target === document.body;
    const forBrowser = event.ctrlKey || event.metaKey || event.altKey;
    if (forGlobe && !forBrowser && core.key(event.key, event.shiftKey)) event.preventDefault();
  });
}
