import type { App } from "../app";
import { ALLOW } from "../embed/protocol";
import type { Control } from "../options";
import { create, showError } from "../page";
import { t } from "../words";
import { button, iconButton, note, row } from "./fields";
import { savePicture } from "./menu";

/** Opens a modal dialog, which goes when it is closed. */
export function openDialog(title: string, ...children: Node[]): HTMLDialogElement {
  const close = iconButton("close", t("Close"), () => dialog.close());
  const dialog: HTMLDialogElement = create(
    "dialog",
    { className: "card", ariaLabel: title, onclose: () => dialog.remove() },
    create("div", { className: "head" }, create("h2", {}, title), close),
    create("div", { className: "body" }, ...children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function copyable(label: string, copyLabel: string, rows: number): [HTMLTextAreaElement, HTMLElement] {
  const text = create("textarea", { readOnly: true, rows, onfocus: () => text.select() });
  const status = create("span", { role: "status", className: "note" });
  const copy = () =>
    navigator.clipboard.writeText(text.value).then(() => status.replaceChildren(t("Copied")), showError);
  const field = create("label", { className: "field" }, create("span", {}, label), text);
  return [text, create("section", {}, field, row(button(copyLabel, copy, "primary"), status))];
}

export function openShare(app: App): void {
  const { text: query, whole } = app.link.query();
  const [link, linkPart] = copyable(t("Link"), t("Copy the link"), 2);
  const [snippet, snippetPart] = copyable(t("To embed in a page"), t("Copy the code"), 5);
  const labels: Partial<Record<Control, string>> = {
    time: t("Time bar"),
    navigation: t("Compass and zoom"),
    search: t("Search"),
    point: t("Sun here"),
    map: t("Sun map"),
    tour: t("Tour"),
  };
  const boxes = Object.keys(labels).map((value) =>
    create("input", {
      type: "checkbox",
      value,
      checked: ["time", "navigation", "tour"].includes(value),
      onchange: () => write(),
    }),
  );
  const write = () => {
    const controls = boxes.flatMap(({ checked, value }) => (checked ? value : [])).join() || "none";
    // Its own document, so that the frame is written out but never loaded.
    const frame = document.implementation.createHTMLDocument().createElement("iframe");
    const src = new URL(`embed${app.config.exported ? "/" : ""}?${query}&controls=${controls}`, document.baseURI).href;
    Object.assign(frame, {
      src,
      title: "Gnomon",
      width: "100%",
      height: "420",
      loading: "lazy",
      allow: ALLOW,
    });
    frame.style.border = "0";
    snippet.value = frame.outerHTML;
  };
  link.value = new URL(`./?${query}`, document.baseURI).href;
  write();
  const choices = boxes.map((box) =>
    create("label", { className: "flag" }, create("span", {}, labels[box.value as Control] ?? ""), box),
  );
  snippetPart.lastElementChild?.before(
    create("fieldset", { className: "grid" }, create("legend", {}, t("Controls")), ...choices),
  );
  if (!whole)
    linkPart.append(note(t("A link cannot hold your own files or a large study. Save a scene file to share those.")));
  linkPart.querySelector(".row")?.firstElementChild?.after(button(t("Save a picture"), () => savePicture(app)));
  openDialog(t("Share"), linkPart, snippetPart);
}
