/** Adding and removing the content of a named view, such as the demo's tower and tour. */
import { type PartialState, type Scene, STATE_LISTS } from "../state";

/** Whether a value has every field of another, compared deeply. */
function covers(value: unknown, given: unknown): boolean {
  if (typeof given !== "object" || given === null) return value === given;
  const sameLength = !Array.isArray(given) || given.length === Object(value).length;
  return sameLength && Object.entries(given).every(([key, inner]) => covers(Object(value)[key], inner));
}

/** The work that a view would replace. */
export function displacedBy(scene: Scene, view: PartialState): PartialState {
  const lists = STATE_LISTS.filter((name) => scene[name].length > 0 && view[name] && !covers(scene[name], view[name]));
  const hasTour = scene.tour.stops.length > 0 || scene.tour.narration !== null;
  const replacesTour = hasTour && view.tour && !covers(scene.tour, view.tour);
  return {
    ...Object.fromEntries(lists.map((name) => [name, scene[name]])),
    ...(replacesTour && { tour: scene.tour }),
  };
}

/** A view's fields, with its lists added to those that are there. */
export function arriving(scene: Scene, view: PartialState): PartialState {
  const lists = STATE_LISTS.flatMap((name) => (view[name] ? [[name, [...scene[name], ...view[name]]]] : []));
  return { ...view, ...Object.fromEntries(lists) };
}

/** The fields that remove what some views added and restore a displaced tour. Entries that the user has edited stay. */
export function leaving(scene: Scene, views: PartialState[], displaced: PartialState): PartialState {
  const fields: PartialState = {};
  for (const name of STATE_LISTS) {
    const brought = views.flatMap((view): unknown[] => view[name] ?? []);
    const own = scene[name].filter((entry) => !brought.some((given) => covers(entry, given)));
    if (own.length < scene[name].length) Object.assign(fields, { [name]: own });
  }
  if (views.some(({ tour }) => tour?.stops?.length && covers(scene.tour, tour))) {
    fields.tour = displaced.tour ?? { stops: [], narration: null };
    fields.proposal = true; // a stop may have left the site as it was before
  }
  return fields;
}
