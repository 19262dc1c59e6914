import { signal } from "@preact/signals";
import { app, type Tool } from "../app/app";
import type { Point } from "../bridge/core";
import { hideNotice, showError, showNotice } from "../page";
import type { Outline, Place } from "../state";
import { t } from "../words";

/** A click this near the first corner, or the last, ends the outline. */
const CLOSING_PX = 12;

export function pixelsApart([ax, ay]: Point, [bx, by]: Point): number {
  return Math.hypot((ax - bx) * innerWidth, (ay - by) * innerHeight) / 2;
}

/** Takes clicks for the corners of an outline. */
export function drawOutline<Corner extends Place>(
  colour: string,
  cornerAt: (point: Point) => Promise<Corner | null> | Corner | null,
  drawn: (outline: Outline, corners: Corner[]) => void,
) {
  const corners = signal<Corner[]>([]);
  let takenBack: Corner[] = [];
  const tooFew = t("An outline needs three corners or more.");
  // Picking a corner is asynchronous, so the steps are queued to keep their order.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (step: () => unknown) => {
    queue = queue.then(() => app.tool.value === tool && step()).catch(showError);
  };
  const finish = () => {
    if (corners.value.length < 3) return showNotice(tooFew);
    app.endTool();
    const outline: Outline = corners.value.map(({ lon, lat }) => [Number(lon.toFixed(8)), Number(lat.toFixed(8))]);
    drawn(outline, corners.value);
  };
  const add = async (point: Point) => {
    const ends = app.core.project([...corners.value.slice(0, 1), ...corners.value.slice(-1)]);
    if (ends.some((end) => end && pixelsApart(end, point) < CLOSING_PX)) return corners.value.length >= 3 && finish();
    const corner = await cornerAt(point);
    if (!corner) return;
    corners.value = [...corners.value, corner];
    takenBack = [];
    hideNotice(tooFew);
  };
  const undo = () => {
    if (corners.value.length === 0) app.endTool();
    takenBack.push(...corners.value.slice(-1));
    corners.value = corners.value.slice(0, -1);
  };
  const redo = () => {
    corners.value = [...corners.value, ...takenBack.splice(-1)];
  };
  const tool: Tool = {
    hint: t("Click each corner, then the first again."),
    click: (point) => inTurn(() => add(point)),
    finish: () => inTurn(finish),
    undo: () => inTurn(undo),
    redo: () => inTurn(redo),
    paint(painter) {
      painter.ring(corners.value, colour);
      for (const at of app.core.project(corners.value)) painter.dot(at, colour, 5);
    },
  };
  app.tool.value = tool;
}
