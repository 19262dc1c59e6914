import { useState } from "preact/hooks";
import { app } from "../app/app";
import { MAX_DAYS, STUDY_DEFAULTS, STUDY_RANGES, type Study } from "../state";
import { isPreset, presetsFor } from "../study/presets";
import { binder, Choice, DateField, NumberField, TimeField } from "../ui/fields";
import { Grid, Note } from "../ui/parts";
import { t } from "../words";

function isPeriod(from: string, to: string): boolean {
  const days = (Date.parse(to) - Date.parse(from)) / 864e5 + 1;
  return days >= 1 && days <= MAX_DAYS;
}

/** A time input cannot show 24:00, so 00:00 stands for it. */
function endOf(text: string): string {
  return !text || text === "00:00" ? "24:00" : text;
}

function write(study: Partial<Study>, gesture?: unknown) {
  return app.store.edit({ study }, gesture);
}

function Settings() {
  const { study } = app.scene;
  const bind = binder(study, write, STUDY_RANGES);
  const from = study.from ?? app.store.date.value;
  // A new start that is past the end also resets the end, but only once it has been typed in full.
  const writeFrom = (date: string, gesture: unknown) =>
    write({ from: date || null, to: study.to && isPeriod(date, study.to) ? study.to : null }, gesture);
  const writeTo = (date: string, gesture: unknown) =>
    date === "" || isPeriod(from, date)
      ? write({ from, to: date || null }, gesture)
      : t("“To” must not be before “From”, or over a year after it.");
  const writeStart = (time: string, gesture: unknown) =>
    write({ start: time || STUDY_DEFAULTS.start, end: time < study.end ? study.end : STUDY_DEFAULTS.end }, gesture);
  const writeEnd = (time: string, gesture: unknown) =>
    endOf(time) > study.start ? write({ end: endOf(time) }, gesture) : t("“End” must be after “Start”.");
  return (
    <Grid>
      <DateField
        label={t("From")}
        value={from}
        write={writeFrom}
        isLive={(date) => date !== "" && isPeriod(date, study.to ?? date)}
      />
      <DateField label={t("To")} value={study.to ?? from} write={writeTo} isLive={(date) => isPeriod(from, date)} />
      <TimeField
        label={t("Start")}
        value={study.start}
        write={writeStart}
        isLive={(time) => time !== "" && time < study.end}
      />
      <TimeField label={t("End")} value={study.end.replace("24:", "00:")} write={writeEnd} isLive={Boolean} />
      <Choice label={t("Clock")} choices={{ civil: t("Local time"), solar: t("True solar time") }} {...bind("clock")} />
      <NumberField label={t("Step (min)")} {...bind("step")} />
      <NumberField label={t("Lowest sun (°)")} {...bind("minElevation")} />
      <NumberField label={t("Threshold (h)")} {...bind("threshold")} />
      <NumberField label={t("Shortest spell (min)")} {...bind("minSpell")} />
    </Grid>
  );
}

/** The study's period and thresholds, with their presets. */
export function Period() {
  const { store } = app;
  const [expanded, setExpanded] = useState(false);
  const { study } = app.scene;
  const presets = presetsFor(store.date.value, store.day.peek().seasons);
  const entries = Object.entries(presets);
  const names = Object.fromEntries(entries.map(([key, { name }]) => [key, name]));
  const choose = (key: string) => {
    const preset = presets[key];
    if (preset) write(preset.study);
    else setExpanded(true);
  };
  return (
    <>
      <Choice
        label={t("Period")}
        choices={{ ...names, own: t("Own settings") }}
        value={entries.find(([, preset]) => isPreset(study, preset))?.[0] ?? "own"}
        write={choose}
      />
      <details open={expanded} onToggle={({ currentTarget }) => setExpanded(currentTarget.open)}>
        <summary>{t("Dates, window and threshold")}</summary>
        <Settings />
        <Note>{t("Presets only fill in these settings. Gnomon does not judge compliance with any rule.")}</Note>
      </details>
    </>
  );
}
