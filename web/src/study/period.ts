import type { App } from "../app";
import { Fields, grid, note } from "../controls/fields";
import type { Day } from "../core";
import { create } from "../page";
import type { Study } from "../state";
import { t } from "../words";

const WHOLE_DAY: Study = {
  from: null,
  to: null,
  start: "00:00",
  end: "24:00",
  clock: "civil",
  step: 5,
  minElevation: 0,
  threshold: 2,
};

function presets({ date, seasons }: Day): Record<string, [string, Study]> {
  const year = date.slice(0, 4);
  const on = (from: string, rest: Partial<Study>): Study => ({ ...WHOLE_DAY, from, ...rest });
  const en17037 = (threshold: number): [string, Study] => [
    t("{hours} h with the sun over 10° (EN 17037 style)", { hours: threshold }),
    on(`${year}-03-21`, { minElevation: 10, threshold }),
  ];
  return {
    day: [t("The day on the time bar"), WHOLE_DAY],
    year: [t("The whole year"), on(`${year}-01-01`, { to: `${year}-12-31`, step: 15, threshold: 6 })],
    bre: [t("2 h on 21 March (BRE style)"), on(`${year}-03-21`, {})],
    enMinimum: en17037(1.5),
    enMedium: en17037(3),
    enHigh: en17037(4),
    dahan: [
      t("大寒日 08:00–16:00, 2 h (GB 50180 style)"),
      on(`${year}-01-20`, { start: "08:00", end: "16:00", clock: "solar" }),
    ],
    dongzhi: [
      t("冬至日 09:00–15:00, 1 h (GB 50180 style)"),
      on(seasons[3], { start: "09:00", end: "15:00", clock: "solar", threshold: 1 }),
    ],
  };
}

/** The settings of which sun is counted. */
export function periodPart(app: App): Node[] {
  const fields = new Fields(app);
  const study = () => app.state.study;
  const set = (partial: Partial<Study>) => app.set({ study: partial });
  const names = {
    ...Object.fromEntries(Object.entries(presets(app.day)).map(([key, [name]]) => [key, name])),
    own: t("Own settings"),
  };
  const matches = ([, [, preset]]: [string, [string, Study]]) =>
    Object.entries(preset).every(([name, value]) => study()[name as keyof Study] === value);
  const details = create(
    "details",
    {},
    create("summary", {}, t("Dates, window and threshold")),
    grid(
      fields.text(
        t("From"),
        "date",
        () => study().from ?? app.day.date,
        (from) => {
          const { to } = study();
          set({
            from: from || null,
            to: from && to && to > from && Date.parse(to) - Date.parse(from) < 366 * 864e5 ? to : null,
          });
        },
      ),
      fields.text(
        t("To"),
        "date",
        () => study().to ?? study().from ?? app.day.date,
        (to) => set({ from: study().from ?? app.day.date, to: to || null }),
      ),
      fields.text(
        t("Start"),
        "time",
        () => study().start,
        (start) => set({ start: start || "00:00" }),
      ),
      // The field has no 24:00.
      fields.text(
        t("End"),
        "time",
        () => study().end.replace("24:", "00:"),
        (end) => set({ end: !end || end === "00:00" ? "24:00" : end }),
      ),
      fields.choice(
        t("Clock"),
        { civil: t("Local time"), solar: t("True solar time") },
        () => study().clock,
        (clock) => set({ clock }),
      ),
      fields.number(
        t("Step (min)"),
        [1, 120],
        () => study().step,
        (step) => set({ step: Math.round(step) }),
      ),
      fields.number(
        t("Lowest sun (°)"),
        [0, 89],
        () => study().minElevation,
        (minElevation) => set({ minElevation }),
      ),
      fields.number(
        t("Threshold (h)"),
        [0, 24],
        () => study().threshold,
        (threshold) => set({ threshold }),
      ),
    ),
    note(t("Presets only fill in these settings. Gnomon does not judge compliance with any rule.")),
  );
  const preset = fields.choice<string>(
    t("Period"),
    names,
    () => Object.entries(presets(app.day)).find(matches)?.[0] ?? "own",
    (key) => {
      const chosen = presets(app.day)[key];
      if (chosen) set(chosen[1]);
      else details.open = true;
    },
  );
  return [preset, details];
}
