import { useState } from "preact/hooks";
import { app } from "../app/app";
import { ALLOW } from "../embed/protocol";
import type { Control } from "../options";
import { saveScreenshot } from "../overlay/screenshot";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Flag } from "../ui/fields";
import { Note, type Parent, Row } from "../ui/parts";
import { t } from "../words";
import { stateQuery } from "../work/query";

const OFFERED: [Control, string][] = [
  ["time", t("Time bar")],
  ["navigation", t("Compass and zoom")],
  ["search", t("Search")],
  ["point", t("Sun here")],
  ["map", t("Sun map")],
  ["tour", t("Tour")],
];

function snippetFor(src: string): string {
  // Its own document, so that the frame is written out but never loaded.
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  Object.assign(frame, { src, title: "Gnomon", width: "100%", height: "420", loading: "lazy", allow: ALLOW });
  frame.style.border = "0";
  return frame.outerHTML;
}

function TextToCopy({ label, text, rows }: { label: string; text: string; rows: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      <textarea readOnly rows={rows} value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
    </label>
  );
}

function CopyRow({ label, text, children }: Parent & { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <Row>
      <Button class="primary" onPress={copy}>
        {label}
      </Button>
      {children}
      <span role="status" class="note">
        {copied === text && t("Copied")}
      </span>
    </Row>
  );
}

function ShareDialog({ query, whole }: { query: string; whole: boolean }) {
  const [chosen, setChosen] = useState<Partial<Record<Control, boolean>>>({ time: true, navigation: true, tour: true });
  const controls = OFFERED.flatMap(([control]) => (chosen[control] ? control : [])).join() || "none";
  const link = new URL(`./?${query}`, document.baseURI).href;
  const widget = `embed${app.config.exported ? "/" : ""}?${query}&controls=${controls}`;
  const snippet = snippetFor(new URL(widget, document.baseURI).href);
  return (
    <Dialog title={t("Share")}>
      <section>
        <TextToCopy label={t("Link")} text={link} rows={2} />
        <CopyRow label={t("Copy the link")} text={link}>
          <Button onPress={saveScreenshot}>{t("Save a picture")}</Button>
        </CopyRow>
        {!whole && (
          <Note>{t("A link cannot hold your own files or a large study. Save a scene file to share those.")}</Note>
        )}
      </section>
      <section>
        <TextToCopy label={t("To embed in a page")} text={snippet} rows={5} />
        <fieldset class="grid">
          <legend>{t("Controls")}</legend>
          {OFFERED.map(([control, label]) => (
            <Flag
              key={control}
              label={label}
              value={chosen[control] ?? false}
              write={(on) => setChosen({ ...chosen, [control]: on })}
            />
          ))}
        </fieldset>
        <CopyRow label={t("Copy the code")} text={snippet} />
      </section>
    </Dialog>
  );
}

export function openShare() {
  const { text, whole } = stateQuery(app.core, app.scene);
  app.dialog.value = <ShareDialog query={text} whole={whole} />;
}
