/** The fields of each kind of thing in a proposal. */
import type { Building, Edit, Model, Plan, Tree } from "../../state";
import type { Thing } from "../../study/results";
import { Choice, Flag, NumberField, TextField } from "../../ui/fields";
import { t } from "../../words";

interface FormProps<T> {
  of: T;
  write(partial: Partial<T>, gesture?: unknown): string | null;
}

/** Returns what gives a field its value and its way to set it. */
function binder<T>({ of, write }: FormProps<T>) {
  return <Name extends keyof T>(name: Name) => ({
    value: of[name],
    write(value: T[Name], gesture?: unknown) {
      const partial: Partial<T> = {};
      partial[name] = value;
      return write(partial, gesture);
    },
  });
}

export function BuildingForm(props: FormProps<Building>) {
  const bind = binder(props);
  const minHeightM = Number((props.of.minHeight + 0.1).toFixed(2));
  return (
    <>
      <TextField label={t("Name")} {...bind("name")} />
      <NumberField label={t("Height (m)")} range={[minHeightM, 2000]} {...bind("height")} />
      <Choice label={t("Roof")} choices={{ flat: t("Flat"), shed: t("Shed"), gable: t("Gable") }} {...bind("roof")} />
      {props.of.roof !== "flat" && (
        <NumberField label={t("Roof height (m)")} range={[0, 2000]} {...bind("roofHeight")} />
      )}
    </>
  );
}

export function TreeForm(props: FormProps<Tree>) {
  const bind = binder(props);
  return (
    <>
      <TextField label={t("Name")} {...bind("name")} />
      <NumberField label={t("Height (m)")} range={[0.5, 150]} {...bind("height")} />
      <NumberField label={t("Width (m)")} range={[0.5, 100]} {...bind("width")} />
    </>
  );
}

export function ModelForm(props: FormProps<Model>) {
  const bind = binder(props);
  const roles = { both: t("Cast and receive"), cast: t("Cast"), receive: t("Receive"), none: t("None") };
  return (
    <>
      <NumberField label={t("Heading (°)")} range={[-360, 360]} {...bind("heading")} />
      <NumberField label={t("Scale")} range={[1e-4, 1e4]} placeholder="1" {...bind("scale")} />
      <Choice label={t("Up axis")} choices={{ y: "Y", z: "Z" }} {...bind("up")} />
      <Choice label={t("Origin")} choices={{ auto: t("Auto"), file: t("File"), base: t("Base") }} {...bind("origin")} />
      <NumberField label={t("Raised (m)")} range={[-1000, 1000]} {...bind("above")} />
      <Choice label={t("Shadows")} choices={roles} {...bind("shadows")} />
      <Flag label={t("Already built")} {...bind("existing")} />
    </>
  );
}

export function PlanForm(props: FormProps<Plan>) {
  const bind = binder(props);
  return (
    <>
      <NumberField label={t("Width (m)")} range={[1, 5000]} {...bind("width")} />
      <NumberField label={t("Heading (°)")} range={[-360, 360]} {...bind("heading")} />
      <NumberField label={t("Opacity")} range={[0, 1]} {...bind("opacity")} />
    </>
  );
}

export function ExistingForm({ thing, ...props }: FormProps<Pick<Edit, "hidden" | "height">> & { thing?: Thing }) {
  const bind = binder(props);
  const height = props.of.height ?? thing?.height ?? null;
  return (
    <>
      <NumberField label={t("True height (m)")} range={[0.1, 2000]} {...bind("height")} value={height} />
      <Flag label={t("Pull it down")} {...bind("hidden")} />
    </>
  );
}
