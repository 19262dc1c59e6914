/** Choosing and dragging the proposal's things on the globe. */
import type { App } from "../../app/app";
import type { Point } from "../../bridge/core";
import { showError } from "../../page";
import { type Sketch, SUN, WHITE } from "../../picture/sketch";
import { pixelsApart } from "../../study/outline";
import { cornersOf, handlesOf, moveHandle } from "../../work/edits";
import { selectionOf } from "../../work/selection";

/** A finger's reach. */
const HANDLE_PX = 16;

export async function selectAt({ core, caster, store }: App, point: Point): Promise<void> {
  const scene = store.scene.value;
  const selection = store.selection.value;
  const picked = await caster.pick(core.rayAt(...point)).catch(showError);
  // The answer counts things as they were when it was asked.
  if (scene !== store.scene.value || selection !== store.selection.value) return;
  store.selection.value = selectionOf(scene, picked?.thing);
}

export function grabHandle(app: App, point: Point): ((to: Point) => void) | undefined {
  const { core, store } = app;
  const selection = store.selection.value;
  const handles = core.project(handlesOf(store.scene.value, selection));
  const reaches = handles.map((at) => (at ? pixelsApart(at, point) : Number.POSITIVE_INFINITY));
  const handle = reaches.indexOf(Math.min(...reaches, HANDLE_PX));
  if (!selection || handle < 0) return undefined;
  return (to) => {
    const ground = core.groundAt(...to);
    if (ground) app.edit(moveHandle(store.scene.value, selection, handle, ground), point);
  };
}

export function nudge(app: App, eastM: number, northM: number): void {
  const scene = app.store.scene.value;
  const selection = app.store.selection.value;
  const [middle] = handlesOf(scene, selection);
  if (selection && middle) app.edit(moveHandle(scene, selection, 0, app.core.beside(middle, eastM, northM)));
}

export function paintSelection({ store, tool }: App, sketch: Sketch): void {
  const selection = store.selection.value;
  if (!selection || tool.value) return;
  const handles = handlesOf(store.scene.value, selection);
  const outline = selection.kind === "existing" ? cornersOf(selection.thing?.outline ?? []) : handles.slice(1);
  if (outline.length > 0) sketch.ring(outline, WHITE);
  else if (selection.kind === "existing") sketch.dot(sketch.core.project([selection.at])[0], WHITE, 5);
  for (const [i, at] of sketch.core.project(handles).entries()) sketch.dot(at, i === 0 ? SUN : WHITE, i === 0 ? 8 : 5);
}
