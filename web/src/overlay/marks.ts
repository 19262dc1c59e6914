/** The spot with the sun's paths, the marked points and the plot, as they are drawn over the globe. */
import type { Located } from "../bridge/core";
import type { LonLat, Place, Scene } from "../state";
import type { StudyWorker } from "../study/worker";
import { t } from "../words";
import { cornersOf } from "../work/edits";
import { type Painter, SUN, TEAL, WHITE } from "./painter";

/** The resolved position of each place, by its key. It is null where the place's roof or wall is not there. */
export type ResolvedPlaces = Map<string, Place | null>;

/** The places that lie on the topmost surface or follow a building. Only the study worker can find their heights. */
export function placesToResolve({ spot, points, plot }: Scene): LonLat[] {
  const sensors = [spot ?? [], points].flat().filter(({ height, on }) => height === null || on !== null);
  const positions = sensors.map(({ lon, lat, height, above, on }) => ({ lon, lat, height, above, on }));
  return [...positions, ...cornersOf(plot?.on === "roofs" ? plot.outline : [])];
}

function keyOf({ lon, lat, height, above }: Located): string {
  return [lon, lat, height, above].join();
}

export async function resolveMarks(studyWorker: StudyWorker, scene: Scene): Promise<ResolvedPlaces> {
  const places = placesToResolve(scene);
  const found = places.length > 0 ? await studyWorker.resolve(places) : [];
  return new Map(places.map((place, i) => [keyOf(place), found[i] ?? null]));
}

/** Until the study worker has answered, a place is drawn where the state has it. */
function located(place: Located, resolved?: ResolvedPlaces): Located | null {
  const found = resolved?.get(keyOf(place));
  return found === undefined ? place : found;
}

export function paintSunPaths(painter: Painter, { spot }: Scene, resolved?: ResolvedPlaces) {
  const place = spot && located(spot, resolved);
  const paths = place && painter.core.sunPaths(place);
  if (!paths) return;
  const [centre] = painter.core.project([place]);
  painter.dim(paths.ring);
  painter.lines(paths.ring, WHITE, 1);
  painter.lines([...paths.june, ...paths.december], WHITE, 1.5, [2, 6]);
  painter.lines(paths.day, SUN, 2.5);
  for (const [i, name] of [t("N"), t("E"), t("S"), t("W")].entries()) painter.label(paths.compass[i], name, WHITE);
  for (const { at, label } of paths.hours) {
    painter.dot(at, SUN, 2.5);
    if (Number(label) % 3 === 0) painter.label(at, label, SUN, 12);
  }
  if (centre && paths.sun) painter.lines([[centre, paths.sun]], SUN, 1);
  painter.dot(paths.sun, SUN, 9);
  painter.dot(centre, WHITE, 5);
}

export function paintMarks(painter: Painter, { points, plot }: Scene, resolved?: ResolvedPlaces) {
  const corners = cornersOf(plot?.outline ?? []).map((corner) => located(corner, resolved) ?? corner);
  if (plot) painter.ring(corners, TEAL);
  for (const point of points) {
    const place = located(point, resolved);
    const [at] = place ? painter.core.project([place]) : [];
    painter.dot(at, TEAL, 4);
    painter.label(at, point.name, WHITE, 14);
  }
}
