import { signal } from "@preact/signals";
import { pointOf } from "../bridge/canvas";
import type { Point } from "../bridge/core";
import { globe } from "../page";

/** Where the mouse is on the globe, or a finger last was. Readouts fall back on the middle of the view. */
export const pointer = signal<{ at: Point; isTouch: boolean }>();

export function watchPointer() {
  const follow = (event: PointerEvent) => {
    pointer.value = { at: pointOf(event), isTouch: event.pointerType === "touch" };
  };
  globe.addEventListener("pointerdown", follow);
  globe.addEventListener("pointermove", follow);
  // A tap may open a panel under the finger, which would then get the click that follows the tap.
  globe.addEventListener("touchend", (event) => {
    const { clientX = 0, clientY = 0 } = event.changedTouches[0] ?? {};
    if (event.cancelable && document.elementFromPoint(clientX, clientY) !== globe) event.preventDefault();
  });
  globe.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") pointer.value = undefined;
  });
}
