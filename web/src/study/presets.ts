import type { Day } from "../bridge/core";
import { STUDY_DEFAULTS, type Study } from "../state";
import { t } from "../words";

interface Preset {
  name: string;
  study: Study;
}

/** The periods that common sunlight standards ask for, in the year of a date. */
export function presetsFor(date: string, seasons: Day["seasons"]): Record<string, Preset> {
  const year = date.slice(0, 4);
  const on = (from: string, rest?: Partial<Study>): Study => ({ ...STUDY_DEFAULTS, from, ...rest });
  const en17037 = (threshold: number): Preset => ({
    name: t("{hours} h with the sun over 10° (EN 17037 style)", { hours: threshold }),
    study: on(`${year}-03-21`, { minElevation: 10, threshold }),
  });
  const gb50180 = { clock: "solar", step: 1, minSpell: 5 } as const;
  return {
    day: { name: t("The day on the time bar"), study: STUDY_DEFAULTS },
    year: { name: t("The whole year"), study: on(`${year}-01-01`, { to: `${year}-12-31`, step: 15, threshold: 6 }) },
    bre: { name: t("2 h on 21 March (BRE style)"), study: on(`${year}-03-21`) },
    enMinimum: en17037(1.5),
    enMedium: en17037(3),
    enHigh: en17037(4),
    dahan: {
      name: t("大寒日 08:00–16:00, 2 h (GB 50180 style)"),
      study: on(`${year}-01-20`, { ...gb50180, start: "08:00", end: "16:00" }),
    },
    dongzhi: {
      name: t("冬至日 09:00–15:00, 1 h (GB 50180 style)"),
      study: on(seasons[3], { ...gb50180, start: "09:00", end: "15:00", threshold: 1 }),
    },
  };
}

export function isPreset(study: Study, preset: Preset): boolean {
  return Object.entries(preset.study).every(([name, value]) => study[name as keyof Study] === value);
}
