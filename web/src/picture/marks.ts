/** The spot with the sun's paths, the marked points and the plot, as they are drawn over the globe. */
import type { Located } from "../bridge/core";
import type { LonLat, Place, Scene } from "../state";
import type { Caster } from "../study/caster";
import { t } from "../words";
import { cornersOf } from "../work/edits";
import { type Sketch, SUN, TEAL, WHITE } from "./sketch";

/** Where each of some places is, by its key; or null for one whose roof or wall is not there. */
export type Whereabouts = Map<string, Place | null>;

/** Those that lie on the topmost surface or follow a building, which only the ray caster knows. */
export function placesToResolve({ spot, points, plot }: Scene): LonLat[] {
  const sensors = [spot ?? [], points].flat().filter(({ height, on }) => height === null || on !== null);
  const positions = sensors.map(({ lon, lat, height, above, on }) => ({ lon, lat, height, above, on }));
  return [...positions, ...cornersOf(plot?.on === "roofs" ? plot.outline : [])];
}

function keyOf({ lon, lat, height, above }: Located): string {
  return [lon, lat, height, above].join();
}

export async function resolveMarks(caster: Caster, scene: Scene): Promise<Whereabouts> {
  const places = placesToResolve(scene);
  const found = places.length > 0 ? await caster.resolve(places) : [];
  return new Map(places.map((place, i) => [keyOf(place), found[i] ?? null]));
}

/** Until the ray caster has answered, a place is where the state says. */
function located(place: Located, whereabouts: Whereabouts | undefined): Located | null {
  const found = whereabouts?.get(keyOf(place));
  return found === undefined ? place : found;
}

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

export function paintSpot(sketch: Sketch, { spot }: Scene, whereabouts: Whereabouts | undefined): void {
  const place = spot && located(spot, whereabouts);
  if (place) paintSunPaths(sketch, place);
}

export function paintMarks(sketch: Sketch, { points, plot }: Scene, whereabouts: Whereabouts | undefined): void {
  const corners = cornersOf(plot?.outline ?? []).map((corner) => located(corner, whereabouts) ?? corner);
  if (plot) sketch.ring(corners, TEAL);
  for (const point of points) {
    const place = located(point, whereabouts);
    const [at] = place ? sketch.core.project([place]) : [];
    sketch.dot(at, TEAL, 4);
    sketch.label(at, point.name, WHITE, 14);
  }
}
