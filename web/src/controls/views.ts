import type { App } from "../app";
import { element, smoothly } from "../page";
import type { PartialState, State } from "../state";
import type { Player } from "../tour/player";
import { t, translated } from "../words";
import { button } from "./fields";

/** Whether a value has all that another gives. */
function covers(value: unknown, given: unknown): boolean {
  if (typeof given !== "object" || given === null) return value === given;
  const sameLength = !Array.isArray(given) || given.length === Object(value).length;
  return sameLength && Object.entries(given).every(([key, inner]) => covers(Object(value)[key], inner));
}

function replacesWork({ buildings, trees, edits, points, models, tour }: State, view: PartialState): boolean {
  const pairs = [
    [buildings, view.buildings],
    [trees, view.trees],
    [edits, view.edits],
    [points, view.points],
    [models, view.models],
    [tour.stops, view.tour?.stops],
  ];
  return pairs.some(([own, given]) => own?.length && given && !covers(own, given));
}

/** A button for each of the views that the server offers. */
export function connectViews(app: App, player: Player): void {
  const show = ({ camera, ...rest }: PartialState) => {
    if (replacesWork(app.state, rest) && !confirm(t("This view has its own proposal or tour. Replace yours with it?")))
      return;
    player.pause();
    // A view's own lamps stay behind with it.
    app.edit({ lights: app.config.views[0]?.state.lights ?? [], ...rest });
    if (rest.tour?.stops?.length) player.play(0);
    else app.core.flyTo(camera, smoothly());
  };
  element("views").append(...app.config.views.map(({ name, state }) => button(translated(name), () => show(state))));
}
