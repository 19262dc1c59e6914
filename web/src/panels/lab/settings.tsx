import { app } from "../../app/app";
import { localiseReason, SHADOW_LABELS } from "../../app/validation";
import type { ShadowControl } from "../../bridge/core";
import type { PartialState, Shadows } from "../../state";
import { t } from "../../words";
import { SettingInput, type Value } from "./inputs";

/** Sets some fields and shows a remark, or shows why they were refused. */
export type Apply = (fields: PartialState, remark?: string) => undefined;

/** Returns the settings with one changed. Any other that then has no effect is reset, and a remark says so. */
function withSetting(settings: Shadows, name: keyof Shadows, value: Value) {
  let next: Record<string, unknown> = { ...settings, [name]: value };
  const remarks: string[] = [];
  for (;;) {
    const controls = app.core.shadowControls(next);
    const isStale = (c: ShadowControl) => c.unread && c.name !== name && next[c.name] !== c.fallback;
    const stale = typeof controls === "string" ? undefined : controls.find(isStale);
    if (!stale) return { next, remark: remarks.join(" ") };
    next = { ...next, [stale.name]: stale.fallback };
    const values = { name: SHADOW_LABELS[stale.name], reason: localiseReason(stale.unread) };
    remarks.push(t("{name} was reset: {reason}.", values));
  }
}

/** A row for each setting that is in use, and a column for each side. */
export function Settings({ apply }: { apply: Apply }) {
  const sides = (["shadows", "compare"] as const).flatMap((group) => {
    const settings = app.scene[group];
    return settings ? [{ group, settings, controls: app.core.shadowControls(settings) as ShadowControl[] }] : [];
  });
  const cell = ({ group, settings, controls }: (typeof sides)[number], index: number) => {
    const control = controls[index] as ShadowControl;
    const change = (value: Value) => {
      const { next, remark } = withSetting(settings, control.name, value);
      return apply({ [group]: next }, remark);
    };
    return (
      <td key={group}>
        <div>
          <SettingInput
            control={control}
            value={settings[control.name]}
            labelSuffix={group === "compare" ? t(", right") : ""}
            change={change}
          />
        </div>
      </td>
    );
  };
  return (
    <tbody id="settings">
      {sides[0]?.controls.map(
        ({ name }, index) =>
          sides.some(({ controls }) => !controls[index]?.unread) && (
            <tr key={name}>
              <th scope="row">{SHADOW_LABELS[name]}</th>
              {sides.map((side) => cell(side, index))}
            </tr>
          ),
      )}
    </tbody>
  );
}
