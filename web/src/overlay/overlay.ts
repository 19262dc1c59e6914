import { effect, signal } from "@preact/signals";
import { app } from "../app/app";
import { Computation } from "../app/computation";
import { sizeOf } from "../bridge/canvas";
import { coalesced, element } from "../page";
import { occluders } from "../study/worker";
import { paintMarks, paintSunPaths, placesToResolve, type ResolvedPlaces, resolveMarks } from "./marks";
import { Painter } from "./painter";

const showsTools = signal(true);

/** Runs `copy` while the overlay has the marks alone, and no handle or half-drawn outline. */
export function withoutTools<T>(copy: () => T): T {
  showsTools.value = false;
  const copied = copy();
  showsTools.value = true;
  return copied;
}

/** Keeps what is drawn over the globe up to date. Returns what to call when a frame is submitted. */
export function connectOverlay(): () => void {
  const canvas = element<HTMLCanvasElement>("sketch");
  const submitted = signal(0);
  // If this fails, the marks are drawn where the state has them, and their panels show the error.
  const marks = new Computation<ResolvedPlaces>();
  effect(() => {
    const { scene } = app;
    const places = placesToResolve(scene);
    if (places.length === 0) marks.stop();
    else
      marks.request([JSON.stringify(places), ...Object.values(occluders(scene))], () =>
        resolveMarks(app.studyWorker, scene),
      );
  });
  effect(() => {
    submitted.value;
    if (!canvas.hidden) Object.assign(canvas, { width: 0, hidden: true });
    const painter = new Painter(app.core, canvas, sizeOf(element("globe")));
    const resolved = marks.outcome.value?.result;
    const paintPanel = app.panel.value?.paint;
    paintMarks(painter, app.scene, resolved);
    if (!paintPanel) paintSunPaths(painter, app.scene, resolved);
    if (!showsTools.value) return;
    paintPanel?.(painter);
    app.tool.value?.paint?.(painter);
  });
  return coalesced(() => submitted.value++);
}
