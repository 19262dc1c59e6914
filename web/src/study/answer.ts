import type { App } from "../app";
import { button, note, row } from "../controls/fields";
import * as format from "../format";
import { create, isCancelled, reasonOf } from "../page";
import { t, translated } from "../words";
import type { Data, Elsewhere } from "./results";

const QUICK_MS = 600;

interface Question<Result> {
  /** All that the answer depends on, or nothing while there is none to give. */
  given(): unknown;
  ask(progress: (share: number) => void): Promise<Result>;
  show(result: Result): Node[];
}

/** Returns an element that keeps an answer up to date, with one question under way at most. */
export function answer<Result>(app: App, { given, ask, show }: Question<Result>): HTMLElement {
  const [result, bar] = [create("div", { className: "result" }), create("progress", { ariaLabel: t("Working…") })];
  const working = row(
    bar,
    button(t("Cancel"), () => app.caster.cancel()),
  );
  const whole = create("div", { className: "answer" }, working, result);
  let [wanted, shown, asking] = ["", "", false];
  working.hidden = true;

  const again = () => {
    shown = "";
    update();
  };
  const failure = (error: unknown) => [
    isCancelled(error)
      ? note(t("Cancelled."))
      : create(
          "p",
          { className: "warning", role: "alert" },
          t("There is no answer: {reason}.", { reason: reasonOf(error) }),
        ),
    row(button(t("Try again"), again)),
  ];
  const update = async (): Promise<void> => {
    const key = given();
    wanted = key ? JSON.stringify(key) : "";
    whole.hidden = !key;
    if (!key || asking || wanted === shown) return;
    const asked = wanted;
    asking = true;
    result.ariaBusy = "true";
    bar.removeAttribute("value");
    // An answer that is quick takes the last one's place with no flicker.
    const slow = setTimeout(
      () => Object.assign(working, { hidden: false }),
      result.childElementCount > 0 ? QUICK_MS : 0,
    );
    const parts = await ask((value) => Object.assign(bar, { value }))
      .then(show)
      .catch(failure);
    clearTimeout(slow);
    [asking, shown] = [false, asked];
    result.replaceChildren(...parts);
    if (wanted && wanted !== asked) return update();
    result.ariaBusy = "false";
    working.hidden = true;
  };
  app.watch(update);
  return whole;
}

function whereabouts(elsewhere: Elsewhere): string {
  const values = { distance: format.length(elsewhere.distance), place: format.coordinates(elsewhere) };
  return elsewhere.swapped
    ? t("Your data is {distance} away, at {place}. It would be here with longitude and latitude swapped.", values)
    : t("Your data is {distance} away, at {place}.", values);
}

/** Says what a result rests on, and first what it lacks. */
export function caveats(data: Data): HTMLElement[] {
  const warnings = [
    data.elsewhere && whereabouts(data.elsewhere),
    data.coarse &&
      t("The ground here is only the coarse globe, so nearby hills are missing and the sun may be far less."),
    data.buildings === 0 && t("There are no buildings in the data within 500 m."),
  ];
  const notes = [
    t("Ground cells of {cell}.", { cell: format.length(data.cell) }),
    !data.coarse &&
      data.coarseBeyond !== null &&
      t("Beyond {distance}, the ground is only the coarse globe.", { distance: format.length(data.coarseBeyond) }),
    data.surfaceModel && t("The ground here is a surface model, with trees and buildings blurred into it."),
    data.buildings > 0 &&
      t("Of {buildings} buildings within 500 m, {guessed} have guessed heights.", {
        buildings: format.number(data.buildings),
        guessed: format.number(data.guessed),
      }),
    ...data.limits.map(translated),
  ];
  return [
    ...warnings.flatMap((text) => (text ? create("p", { className: "warning" }, text) : [])),
    note(notes.filter(Boolean).join(" ")),
  ];
}
