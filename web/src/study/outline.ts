import type { App } from "../app";
import type { Place, Point } from "../core";
import { showError, showNotice } from "../page";
import type { Outline } from "../state";
import { t } from "../words";

/** A click this near the first corner, or the last, ends the outline. */
const CLOSING_PX = 12;

export function pixelsApart([ax, ay]: Point, [bx, by]: Point): number {
  return Math.hypot((ax - bx) * innerWidth, (ay - by) * innerHeight) / 2;
}

/** Takes clicks for the corners of an outline. */
export function drawOutline<Corner extends Place>(
  app: App,
  colour: string,
  cornerAt: (point: Point) => Promise<Corner | null> | Corner | null,
  drawn: (outline: Outline, corners: Corner[]) => void,
): void {
  const corners: Corner[] = [];
  // A corner may take a moment to find, and must keep its turn.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (step: () => unknown) => {
    queue = queue.then(() => app.tool === tool && step()).catch(showError);
  };
  const finish = () => {
    if (corners.length < 3) return showNotice(t("An outline needs three corners or more."));
    app.use(undefined);
    drawn(
      corners.map(({ lon, lat }) => [Number(lon.toFixed(8)), Number(lat.toFixed(8))]),
      corners,
    );
  };
  const add = async (point: Point) => {
    const ends = app.core.project([...corners.slice(0, 1), ...corners.slice(-1)]);
    if (ends.some((end) => end && pixelsApart(end, point) < CLOSING_PX)) return corners.length >= 3 && finish();
    const corner = await cornerAt(point);
    if (corner) corners.push(corner);
    app.refresh();
  };
  const tool: App["tool"] = {
    hint: t("Click each corner, then the first again."),
    click: (point) => inTurn(() => add(point)),
    finish: () => inTurn(finish),
    paint(sketch) {
      sketch.ring(corners, colour);
      for (const at of app.core.project(corners)) sketch.dot(at, colour, 5);
    },
  };
  app.use(tool);
}
