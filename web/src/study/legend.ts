import type { App } from "../app";
import { pointOf } from "../canvas";
import { button } from "../controls/fields";
import type { Point } from "../core";
import * as format from "../format";
import { create, element } from "../page";
import { t } from "../words";

/** The key to the map of hours, with its progress and the value under the pointer. */
export function connectLegend(app: App): void {
  const [legend, canvas] = [element("legend"), element<HTMLCanvasElement>("globe")];
  const [title, value, period] = [
    create("b", {}),
    create("output", { id: "hours-value", ariaLive: "off" }),
    create("p", { className: "note" }),
  ];
  const [ramp, ticks] = [create("div", { className: "ramp" }), create("div", { className: "ticks" })];
  const [bar, warning] = [create("progress", { ariaLabel: t("Working…") }), create("p", { className: "warning" })];
  const working = create(
    "div",
    { className: "row" },
    bar,
    button(t("Cancel"), () => app.set({ view: "shaded" })),
  );
  legend.append(create("div", { className: "ticks" }, title, value), ramp, ticks, period, warning, working);

  let pointer: Point = [0, 0];
  const showValue = () => {
    const hours = app.core.hoursAt(...pointer);
    value.textContent = hours === null ? "" : format.duration(hours);
  };
  for (const move of ["pointermove", "pointerdown"] as const) {
    canvas.addEventListener(move, (event) => {
      if (legend.hidden) return;
      pointer = pointOf(canvas, event);
      showValue();
    });
  }
  const show = () => {
    const { view, study } = app.state;
    legend.hidden = view !== "hours" && view !== "lost";
    if (legend.hidden) return;
    const { hours } = app.core.stats();
    title.textContent = view === "lost" ? t("Hours lost a day") : t("Sun hours a day");
    const line =
      view === "hours" &&
      study.threshold > 0 &&
      t("The line is at {hours}.", { hours: format.duration(study.threshold) });
    period.textContent = [`${format.period(study, app.day.date)}.`, line].filter(Boolean).join(" ");
    [bar.value, working.hidden] = [hours?.progress ?? 0, hours?.progress === 1];
    warning.textContent = hours?.incomplete
      ? t("Some data did not load or was left out, so this map may show too much sun.")
      : hours?.coarse
        ? t("The ground here is only the coarse globe, so nearby hills are missing and the sun may be far less.")
        : "";
    showValue();
    if (!hours) return;
    ramp.style.background = `linear-gradient(to right, ${hours.colors.join()})`;
    ticks.replaceChildren(
      ...[hours.low, (hours.low + hours.high) / 2, hours.high].map((at) => create("span", {}, format.duration(at))),
    );
  };
  app.movers.push(show);
  app.watch(show);
}
