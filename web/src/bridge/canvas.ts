import { globe } from "../page";
import type { Core, Point } from "./core";

/** A larger canvas is drawn at this many pixels and stretched, to stay inside the memory budget. */
const MAX_PIXELS = 2560 * 1440;
/** WebGPU's default limit on a texture's side. */
const MAX_SIDE_PX = 8192;

/** In CSS pixels. */
export interface Size {
  width: number;
  height: number;
}

/** This default is for a globe that has never been visible. */
let lastSize: Size = { width: 640, height: 420 };

/** While the globe is hidden or has no area, this is the size that it last had. */
export function globeSize(): Size {
  const { clientWidth: width, clientHeight: height } = globe;
  if (width > 0 && height > 0) lastSize = { width, height };
  return lastSize;
}

/** Tells the viewer the canvas's size in device pixels. */
export function measureCanvas(core: Core) {
  const { width, height } = globeSize();
  const scale = Math.min(
    devicePixelRatio,
    Math.sqrt(MAX_PIXELS / (width * height)),
    MAX_SIDE_PX / Math.max(width, height),
  );
  core.resize(Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale)));
}

/** Where an event is on the canvas: from -1 to 1, y upward. */
export function pointOf({ clientX, clientY }: MouseEvent): Point {
  const { left, top, width, height } = globe.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/** Follows the pointer during a drag. */
export type Drag = (to: Point) => void;
