import type { App } from "../app";
import type { Day } from "../core";
import * as format from "../format";
import { icon } from "../icons";
import { create, element } from "../page";
import { t } from "../words";
import { button, iconButton } from "./fields";

const MINUTES_A_SECOND = 45;
const DAYS_A_SECOND = 20;
/** A slow frame must not skip half the morning. */
const LONGEST_STEP_S = 0.5;
/** Play starts this long before sunrise, and starts again this long after sunset. */
const TWILIGHT_MINUTES = 30;

/** Sweeps the time through a day, or through a year at one clock time, until something else sets it. */
class Sweep {
  mode: "day" | "year" | undefined;
  private frame = 0;

  constructor(private readonly app: App) {}

  toggle(mode: Sweep["mode"]): void {
    cancelAnimationFrame(this.frame);
    this.mode = mode === this.mode ? undefined : mode;
    this.app.refresh();
    if (!this.mode) return;
    const { core, day } = this.app;
    let [lastMs, minute, days, time] = [performance.now(), day.minute, 0, core.outlook().time];
    const step = () => {
      if (core.outlook().time !== time) return this.toggle(undefined);
      const seconds = Math.min((performance.now() - lastMs) / 1000, LONGEST_STEP_S);
      lastMs = performance.now();
      if (this.mode === "year") {
        days = (days + seconds * DAYS_A_SECOND) % 365;
        core.showClock(day.date, format.clockMinutes(day.clock), Math.floor(days));
      } else {
        const [first, last] = this.daylight();
        minute += seconds * MINUTES_A_SECOND;
        if (minute < first || minute >= last) minute = first;
        core.showMinute(minute);
      }
      time = core.outlook().time;
      this.frame = requestAnimationFrame(step);
    };
    this.frame = requestAnimationFrame(step);
  }

  private daylight(): [number, number] {
    const { events, minutes } = this.app.day;
    const [rise, set] = events;
    if (!rise?.rises || !set) return [0, minutes];
    return [Math.max(rise.minute - TWILIGHT_MINUTES, 0), Math.min(set.minute + TWILIGHT_MINUTES, minutes)];
  }
}

function paintTrack({ lights, minutes, events, polar }: Day): void {
  const at = (minute: number) => `${((100 * minute) / minutes).toFixed(2)}%`;
  const bands = lights.map(
    ({ from, light }, i) => `var(--light-${light}) ${at(from)} ${at(lights[i + 1]?.from ?? minutes)}`,
  );
  element("track").style.background = `linear-gradient(to right, ${bands.join()})`;
  const marks = events.map(({ rises, minute, clock }) => {
    const mark = create(
      "span",
      { className: rises ? "rise" : "set" },
      `${rises ? t("Sunrise") : t("Sunset")} ${clock}`,
    );
    mark.style.setProperty("--at", at(minute));
    return mark;
  });
  const words = polar === "day" ? t("Polar day: the sun does not set") : t("Polar night: the sun does not rise");
  element("events").replaceChildren(...(polar ? [create("b", {}, words)] : marks));
}

function connectShortcuts(app: App, sweep: Sweep): void {
  const menu = element("dates");
  const choice = (label: string, act: () => void) =>
    button(label, () => {
      menu.hidePopover();
      act();
    });
  const seasons = [t("March equinox"), t("June solstice"), t("September equinox"), t("December solstice")];
  menu.append(
    choice(t("Now"), app.core.showNow),
    ...seasons.map((name, quarter) =>
      choice(name, () => app.core.showClock(app.day.seasons[quarter] ?? "", format.clockMinutes(app.day.clock), 0)),
    ),
    choice(t("Play the year at this time"), () => sweep.toggle("year")),
  );
  const opener = iconButton("more", t("Seasons and now"), () => {
    const { top, right } = opener.getBoundingClientRect();
    menu.style.inset = `auto auto ${innerHeight - top + 14}px ${Math.max(8, right - 250)}px`;
  });
  opener.popoverTargetElement = menu;
  element("date").after(opener);
}

export function connectTimeBar(app: App): void {
  const { core } = app;
  const [date, slider] = [element<HTMLInputElement>("date"), element<HTMLInputElement>("minutes")];
  const sweep = new Sweep(app);
  const play = iconButton("play", t("Play the day"), () => sweep.toggle(sweep.mode ? undefined : "day"));
  element("time").prepend(play);
  element("time").hidden = false;
  connectShortcuts(app, sweep);
  date.oninput = () => date.validity.valid && core.showClock(date.value, format.clockMinutes(app.day.clock), 0);
  date.onblur = () => show();
  slider.oninput = () => core.showMinute(slider.valueAsNumber);

  let [painted, playing] = ["", false];
  const show = () => {
    const { day } = app;
    const zone = core.outlook().placedSun ? t("sun placed by hand") : format.zone(day);
    if (date.value !== day.date && (document.activeElement !== date || date.validity.valid)) date.value = day.date;
    Object.assign(slider, {
      max: day.minutes - 1,
      value: Math.floor(day.minute),
      ariaValueText: `${day.clock} ${zone}`,
    });
    element("clock").textContent = day.clock;
    element("zone").textContent = zone;
    const track = JSON.stringify([
      day.date,
      day.zone,
      day.events.map(({ clock }) => clock),
      day.lights.map(({ light }) => light),
    ]);
    if (track !== painted) paintTrack(day);
    painted = track;
    if (playing === Boolean(sweep.mode)) return;
    playing = !playing;
    play.replaceChildren(icon(playing ? "pause" : "play"));
    play.title = playing ? t("Pause") : t("Play the day");
    play.ariaLabel = play.title;
  };
  app.movers.push(show);
  app.watch(show);
}
