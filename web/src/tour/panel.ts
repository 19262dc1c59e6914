import type { App } from "../app";
import { button, Fields, iconButton, note, row, section } from "../controls/fields";
import * as format from "../format";
import { chooseFiles, create, showError } from "../page";
import type { Stop } from "../state";
import { t } from "../words";
import { saveScene } from "../work/scene-file";
import type { Player } from "./player";

/** A stop that is added with the tour at rest on another comes this long after the last. */
const STOP_GAP_S = 6;
/** As long as the way to a stop takes. */
const LEG_S = 3;

async function addStop(app: App, player: Player): Promise<void> {
  const { camera, time, proposal } = app.core.get();
  const taken = (at: number) => app.state.tour.stops.some((stop) => Math.abs(stop.at - at) < 0.5);
  const last = app.state.tour.stops.at(-1);
  let at = await player.snapped(last ? player.seconds : 0);
  if (last && taken(at)) at = await player.snapped(last.at + STOP_GAP_S);
  app.edit({ tour: { stops: [...app.state.tour.stops, { at, camera, time, proposal, caption: "" }] } });
}

function stopItem(app: App, player: Player, stop: Stop, index: number): HTMLElement {
  const stops = () => app.state.tour.stops;
  const change = (partial: Partial<Stop>) =>
    app.edit({ tour: { stops: stops().map((one, i) => (i === index ? { ...one, ...partial } : one)) } });
  const n = index + 1;
  const caption = create("textarea", {
    value: stop.caption,
    rows: 2,
    maxLength: 600,
    placeholder: t("Caption"),
    ariaLabel: t("Caption of stop {n}", { n }),
  });
  const at = create("input", {
    type: "number",
    min: "0",
    max: "86400",
    step: "any",
    required: true,
    value: String(stop.at),
  });
  caption.onchange = () => change({ caption: caption.value });
  at.onchange = () =>
    at.reportValidity() &&
    player.snapped(at.valueAsNumber).then((snapped) => {
      at.value = String(snapped);
      change({ at: snapped });
    }, showError);
  const reached = () =>
    Math.min(stop.at + (index > 0 ? LEG_S : 0), (stops()[index + 1]?.at ?? Number.POSITIVE_INFINITY) - 0.01);
  return create(
    "li",
    {},
    row(
      button(t("Stop {n}", { n }), () => player.seek(reached())),
      create("label", { className: "inline" }, t("At (s)"), at),
      iconButton("bin", t("Delete stop {n}", { n }), () => app.edit({ tour: { stops: stops().toSpliced(index, 1) } })),
    ),
    caption,
  );
}

export function tourPanel(app: App, player: Player): Node[] {
  const fields = new Fields(app);
  const [list, name] = [create("ol", { className: "stops" }), create("span", { className: "note" })];
  let shown = "";
  app.watch(() => {
    const { stops, narration } = app.state.tour;
    name.textContent = format.fileName(narration ?? "");
    // The list is built again only when its stops move, so that a field keeps the focus.
    const order = JSON.stringify(stops.map(({ at }) => at));
    if (order !== shown) list.replaceChildren(...stops.map((stop, i) => stopItem(app, player, stop, i)));
    shown = order;
    for (const [i, field] of list.querySelectorAll("textarea").entries()) {
      if (field !== document.activeElement) field.value = stops[i]?.caption ?? "";
    }
  });
  const narrate = () =>
    chooseFiles(
      ".mp3,audio/mpeg",
      ([file]) => file && app.edit({ tour: { narration: app.files.offer(new Map([[file.name, file]])) + file.name } }),
    );
  return [
    fields.when(
      () => app.state.tour.stops.length === 0,
      create("p", {}, t("Set the view and the time, then add a stop. The tour glides from each stop to the next.")),
    ),
    list,
    row(
      button(t("Add this view as a stop"), () => addStop(app, player).catch(showError), "primary"),
      fields.when(
        () => app.state.tour.stops.length,
        button(t("Clear"), () => app.edit({ tour: { stops: [] } })),
      ),
    ),
    section(
      t("Narration"),
      row(
        button(t("Choose an MP3"), narrate),
        name,
        fields.when(
          () => app.state.tour.narration,
          iconButton("bin", t("Remove the narration"), () => app.edit({ tour: { narration: null } })),
        ),
      ),
      note(t("A stop is added where the tour bar stands, and snaps to the nearest pause in the speech.")),
    ),
    row(button(t("Save as a scene file"), () => saveScene(app).catch(showError))),
  ];
}
