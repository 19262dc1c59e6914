import { effect, signal } from "@preact/signals";
import type { App } from "../app/app";
import { Question } from "../app/question";
import { sizeOf } from "../bridge/canvas";
import { coalesced, element } from "../page";
import { obstacles } from "../study/caster";
import { paintMarks, paintSpot, placesToResolve, resolveMarks, type Whereabouts } from "./marks";
import { Sketch } from "./sketch";

const showsTools = signal(true);

/** Runs `copy` while the overlay has the marks alone, and no handle or half-drawn outline. */
export function withoutTools<T>(copy: () => T): T {
  showsTools.value = false;
  const copied = copy();
  showsTools.value = true;
  return copied;
}

/** Keeps what is drawn over the globe up to date. Returns what to call when a frame is submitted. */
export function connectOverlay(app: App): () => void {
  const { store, caster } = app;
  const canvas = element<HTMLCanvasElement>("sketch");
  const submitted = signal(0);
  // Without an answer the marks are drawn where the state has them, and their panels say what failed.
  const marks = new Question<Whereabouts>();
  effect(() => {
    const scene = store.scene.value;
    const places = placesToResolve(scene);
    if (places.length === 0) marks.rest();
    else marks.want([JSON.stringify(places), ...Object.values(obstacles(scene))], () => resolveMarks(caster, scene));
  });
  effect(() => {
    submitted.value;
    if (!canvas.hidden) Object.assign(canvas, { width: 0, hidden: true });
    const sketch = new Sketch(app.core, canvas, sizeOf(element("globe")));
    const whereabouts = marks.outcome.value?.result;
    const paintPanel = app.panel.value?.paint;
    paintMarks(sketch, store.scene.value, whereabouts);
    if (!paintPanel) paintSpot(sketch, store.scene.value, whereabouts);
    if (!showsTools.value) return;
    paintPanel?.(app, sketch);
    app.tool.value?.paint?.(sketch);
  });
  return coalesced(() => submitted.value++);
}
