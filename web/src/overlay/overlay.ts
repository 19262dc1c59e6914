import { effect, signal } from "@preact/signals";
import { app } from "../app/app";
import { Computation } from "../app/computation";
import { globeSize } from "../bridge/canvas";
import { coalesced, element, globe } from "../page";
import { occluders } from "../study/worker";
import { paintMarks, paintSunPaths, placesToResolve, type ResolvedPlaces, resolveMarks } from "./marks";
import { flatten, Painter } from "./painter";

const canvas = element<HTMLCanvasElement>("sketch");
const showsTools = signal(true);

/** Copies the globe with its marks alone, and no handle or half-drawn outline. */
export function copyView(): HTMLCanvasElement {
  showsTools.value = false;
  const copied = flatten(globe, canvas);
  showsTools.value = true;
  return copied;
}

/** Keeps what is drawn over the globe up to date. Returns what to call when a frame is submitted. */
export function connectOverlay(): () => void {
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
    const painter = new Painter(app.core, canvas, globeSize());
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
