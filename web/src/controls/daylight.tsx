/** The background of the time bar's slider: the bands of daylight, and the times of sunrise and sunset. */
import type { Day } from "../bridge/core";
import { t } from "../words";

export function Track({ day: { lights, minutes } }: { day: Day }) {
  const at = (minute: number) => `${((100 * minute) / minutes).toFixed(2)}%`;
  const bands = lights.map(
    ({ from, light }, i) => `var(--light-${light}) ${at(from)} ${at(lights[i + 1]?.from ?? minutes)}`,
  );
  return <div id="track" style={{ background: `linear-gradient(to right, ${bands.join()})` }} />;
}

/**
 * The labels share one row, so that they cannot overlap. Where there is room, the first one ends at its time and the
 * last one starts at its time.
 */
export function Events({ day: { events, minutes, polar } }: { day: Day }) {
  if (polar) {
    const words = polar === "day" ? t("Polar day: the sun does not set") : t("Polar night: the sun does not rise");
    return (
      <div id="events">
        <b>{words}</b>
      </div>
    );
  }
  const [first, second, third] = events;
  const last = third ?? second;
  const firstMinute = first?.minute ?? 0;
  const lastMinute = last?.minute ?? firstMinute;
  const cell = (kind: string, spanMinutes: number, event: Day["events"][number] | undefined) => (
    <div class={kind} style={{ flexBasis: `${(100 * spanMinutes) / minutes}%` }}>
      {event && <span>{`${event.rises ? t("Sunrise") : t("Sunset")} ${event.clock}`}</span>}
    </div>
  );
  return (
    <div id="events">
      {cell("first", firstMinute, first)}
      {cell("between", lastMinute - firstMinute, third && second)}
      {cell("last", minutes - lastMinute, last)}
    </div>
  );
}
