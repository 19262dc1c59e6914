import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { app } from "../../app/app";
import { showError } from "../../page";
import { Checkbox, Select } from "../../ui/fields";
import type { Parent } from "../../ui/parts";
import { t } from "../../words";
import type { Panel } from "../panel";
import { Figures } from "./figures";
import { type Apply, Settings } from "./settings";

const VIEWS = {
  shaded: t("Shaded"),
  mask: t("Visibility mask"),
  errors: t("Against ray trace"),
  texels: t("Texels per pixel"),
  cascades: t("Cascades"),
  maps: t("Shadow maps"),
  frusta: t("Frusta, frozen"),
};

/** The first frame with new settings includes compiling their shaders, so this draws another one to be timed. */
function redrawForTiming(): () => void {
  let wanted = true;
  app.gnomon.idle().then(() => wanted && app.gnomon.draw(), showError);
  return () => {
    wanted = false;
  };
}

function LabelledRow({ id, label, children }: Parent & { id: string; label: string }) {
  return (
    <tr>
      <th>
        <label for={id}>{label}</label>
      </th>
      <td>{children}</td>
    </tr>
  );
}

function LabBody() {
  const { view, shadows, compare } = app.scene;
  const remark = useSignal("");
  useEffect(redrawForTiming, [view, shadows, compare]);
  const apply: Apply = (fields, said = "") => {
    remark.value = app.store.edit(fields) ?? said;
  };
  return (
    <div>
      <p id="lab-remark" role="status">
        {remark.value}
      </p>
      <table>
        <colgroup>
          <col />
        </colgroup>
        <tbody>
          <LabelledRow id="view" label={t("View")}>
            <Select id="view" choices={VIEWS} value={view} write={(chosen) => app.store.set({ view: chosen })} />
          </LabelledRow>
          <LabelledRow id="comparing" label={t("Side by side")}>
            <Checkbox id="comparing" value={compare !== null} write={(on) => apply({ compare: on ? shadows : null })} />
          </LabelledRow>
        </tbody>
      </table>
      <table>
        <colgroup>
          <col />
        </colgroup>
        {compare && (
          <thead>
            <tr>
              <td />
              <th scope="col">{t("Left")}</th>
              <th scope="col">{t("Right")}</th>
            </tr>
          </thead>
        )}
        <Figures />
        <Settings apply={apply} />
      </table>
    </div>
  );
}

export const labPanel: Panel = { name: "lab", title: t("Shadow lab"), needs: ["menu"], Body: LabBody };
