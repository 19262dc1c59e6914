import { useSignal } from "@preact/signals";
import type { App } from "../app/app";
import type { Study } from "../state";
import { isPreset, presetsFor } from "../study/presets";
import { Choice, DateField, NumberField, TimeField } from "../ui/fields";
import { Grid, Note } from "../ui/parts";
import { t } from "../words";

/** As state.MaxDays. */
const MAX_DAYS = 366;

function isPeriod(from: string, to: string): boolean {
  const days = (Date.parse(to) - Date.parse(from)) / 864e5 + 1;
  return days >= 1 && days <= MAX_DAYS;
}

/** The field has no 24:00. */
function endOf(text: string): string {
  return !text || text === "00:00" ? "24:00" : text;
}

interface Props {
  study: Study;
  today: string;
  write(partial: Partial<Study>, gesture?: unknown): string | null;
}

/** A new beginning takes the end along if it must, but only once it is typed in full. */
function DatesAndWindow({ study, today, write }: Props) {
  const from = study.from ?? today;
  const writeFrom = (date: string, gesture: unknown) =>
    write({ from: date || null, to: study.to && isPeriod(date, study.to) ? study.to : null }, gesture);
  const writeTo = (date: string, gesture: unknown) =>
    date === "" || isPeriod(from, date)
      ? write({ from, to: date || null }, gesture)
      : t("“To” must not be before “From”, or over a year after it.");
  const writeStart = (time: string, gesture: unknown) =>
    write({ start: time || "00:00", end: time < study.end ? study.end : "24:00" }, gesture);
  const writeEnd = (time: string, gesture: unknown) =>
    endOf(time) > study.start ? write({ end: endOf(time) }, gesture) : t("“End” must be after “Start”.");
  return (
    <>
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
    </>
  );
}

function Settings(props: Props) {
  const { study, write } = props;
  const number = (name: "step" | "minSpell" | "minElevation" | "threshold") => ({
    value: study[name],
    write: (value: number, gesture: unknown) => write({ [name]: value }, gesture),
  });
  return (
    <Grid>
      <DatesAndWindow {...props} />
      <Choice
        label={t("Clock")}
        choices={{ civil: t("Local time"), solar: t("True solar time") }}
        value={study.clock}
        write={(clock) => write({ clock })}
      />
      <NumberField label={t("Step (min)")} range={[1, 120]} whole {...number("step")} />
      <NumberField label={t("Lowest sun (°)")} range={[0, 89]} {...number("minElevation")} />
      <NumberField label={t("Threshold (h)")} range={[0, 24]} {...number("threshold")} />
      <NumberField label={t("Shortest spell (min)")} range={[0, 240]} whole {...number("minSpell")} />
    </Grid>
  );
}

/** The settings of which sun is counted. */
export function Period({ app: { store } }: { app: App }) {
  const expanded = useSignal(false);
  const { study } = store.scene.value;
  const today = store.date.value;
  const presets = presetsFor({ date: today, seasons: store.day.peek().seasons });
  const write: Props["write"] = (partial, gesture) => store.edit({ fields: { study: partial } }, gesture);
  const names = Object.fromEntries(Object.entries(presets).map(([key, { name }]) => [key, name]));
  const choose = (key: string) => {
    const preset = presets[key];
    if (preset) write(preset.study);
    else expanded.value = true;
  };
  const followToggle = ({ currentTarget }: { currentTarget: HTMLDetailsElement }) => {
    expanded.value = currentTarget.open;
  };
  return (
    <>
      <Choice<string>
        label={t("Period")}
        choices={{ ...names, own: t("Own settings") }}
        value={Object.entries(presets).find(([, preset]) => isPreset(study, preset))?.[0] ?? "own"}
        write={choose}
      />
      <details open={expanded.value} onToggle={followToggle}>
        <summary>{t("Dates, window and threshold")}</summary>
        <Settings study={study} today={today} write={write} />
        <Note>{t("Presets only fill in these settings. Gnomon does not judge compliance with any rule.")}</Note>
      </details>
    </>
  );
}
