/** The pointer, wheel and keys on the globe. A widget and the app's tools see them before the camera does. */
import type { App } from "./app/app";
import { type Drag, pointOf } from "./bridge/canvas";
import type { Core, Point } from "./bridge/core";
import type { Widget } from "./embed/widget";
import { globe } from "./page";
import * as player from "./tour/player";

/** By WheelEvent.deltaMode: a pixel, a line, a page. */
const WHEEL_UNITS_PX = [1, 33, 400];
/** A trackpad's pinch arrives as a wheel with Control held, in small steps. */
const PINCH_GAIN = 5;
const PINCH_STEP_PX = 50;
/** A press that strays farther than this is a drag. */
const CLICK_SLOP_PX = 6;

export function isForGlobe({ target }: KeyboardEvent): boolean {
  return target === globe || target === document.body;
}

export function connectInput(core: Core, app?: App, widget?: Widget) {
  const click = (point: Point) => {
    widget?.clicked(point, core.groundAt(...point));
    app?.click(point);
  };
  let press: PointerEvent | undefined;
  let drag: Drag | undefined;
  globe.addEventListener("pointerdown", (event) => {
    const plain = event.isPrimary && event.button === 0 && !event.ctrlKey && !event.shiftKey;
    press = plain ? event : undefined;
    drag = undefined;
    if (widget?.ignores(event)) return;
    player.interrupt();
    globe.setPointerCapture(event.pointerId);
    if (plain) drag = app?.grab(pointOf(event));
    if (!drag) core.pointerDown(event.pointerId, ...pointOf(event), !plain && event.isPrimary);
  });
  globe.addEventListener("pointermove", (event) => {
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= CLICK_SLOP_PX) return;
    press = undefined;
    drag?.(pointOf(event));
    core.pointerMove(event.pointerId, ...pointOf(event));
  });
  for (const ending of ["pointerup", "pointercancel"] as const) {
    globe.addEventListener(ending, (event) => {
      core.pointerUp(event.pointerId);
      if (press && !drag && ending === "pointerup") click(pointOf(event));
      press = undefined;
      drag = undefined;
    });
  }
  globe.addEventListener("contextmenu", (event) => event.preventDefault());
  globe.addEventListener(
    "wheel",
    (event) => {
      if (widget?.ignores(event)) return;
      player.interrupt();
      event.preventDefault();
      const deltaPx = event.deltaY * (WHEEL_UNITS_PX[event.deltaMode] ?? 1);
      const pinches = event.ctrlKey && Math.abs(deltaPx) < PINCH_STEP_PX;
      core.wheel(...pointOf(event), deltaPx * (pinches ? PINCH_GAIN : 1));
    },
    { passive: false },
  );
  addEventListener("keydown", (event) => {
    const forBrowser = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target === globe && event.key === "Enter") click([0, 0]);
    if (isForGlobe(event) && !forBrowser && core.key(event.key, event.shiftKey)) event.preventDefault();
  });
}
