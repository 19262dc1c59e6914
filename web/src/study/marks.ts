import type { App } from "../app";
import { cornersOf, type Sketch, SUN, TEAL, WHITE } from "../controls/sketch";
import type { Located } from "../core";
import type { LonLat } from "../state";
import { t } from "../words";
import { obstacles } from "./caster";

function paintSunPaths(sketch: Sketch, spot: Located): void {
  const paths = sketch.core.sunPaths(spot);
  if (!paths) return;
  const [centre] = sketch.core.project([spot]);
  sketch.wash(paths.ring);
  sketch.lines(paths.ring, WHITE, 1);
  sketch.lines([...paths.june, ...paths.december], WHITE, 1.5, [2, 6]);
  sketch.lines(paths.day, SUN, 2.5);
  for (const [i, name] of [t("N"), t("E"), t("S"), t("W")].entries()) sketch.label(paths.compass[i], name, WHITE);
  for (const { at, label } of paths.hours) {
    sketch.dot(at, SUN, 2.5);
    if (Number(label) % 3 === 0) sketch.label(at, label, SUN, 12);
  }
  if (centre && paths.sun) sketch.lines([[centre, paths.sun]], SUN, 1);
  sketch.dot(paths.sun, SUN, 9);
  sketch.dot(centre, WHITE, 5);
}

/** Draws the spot with the sun's paths, the marked points and the plot. */
export function connectMarks(app: App): void {
  /** What has no height lies on the topmost surface, which only the ray caster knows. */
  let tops = new Map<string, number>();
  let asked = "";
  const keyOf = ({ lon, lat }: LonLat) => `${lon},${lat}`;
  const raised = (place: Located): Located => ({ ...place, height: place.height ?? tops.get(keyOf(place)) ?? null });
  const corners = () => cornersOf(app.state.plot?.outline ?? []);

  app.watch(async () => {
    const { spot, points, plot } = app.state;
    const places = [spot ?? [], points, plot?.on === "roofs" ? corners() : []]
      .flat()
      .filter((place: Located) => (place.height ?? null) === null);
    const question = places.length > 0 ? JSON.stringify([places, obstacles(app.state)]) : "";
    if (question === asked) return;
    asked = question;
    // Without an answer they are drawn on the ground, and their panels say what failed.
    const heights = question ? await app.caster.tops(places).catch(() => []) : [];
    if (question !== asked) return;
    tops = new Map(heights.map((height, i) => [keyOf(places[i] as LonLat), height]));
    app.refresh();
  });

  app.painters.push((sketch) => {
    const { spot, points, plot } = app.state;
    if (plot) sketch.ring(corners().map(raised), TEAL);
    for (const [i, at] of (points.length > 0 ? app.core.project(points.map(raised)) : []).entries()) {
      sketch.dot(at, TEAL, 4);
      sketch.label(at, points[i]?.name ?? "", WHITE, 14);
    }
    if (spot && app.panel !== "design" && app.panel !== "map") paintSunPaths(sketch, raised(spot));
  });
}
