import type { App } from "../app";
import { button, Fields, iconButton, row, section } from "../controls/fields";
import { SUN } from "../controls/sketch";
import { chooseFiles, showError } from "../page";
import { t } from "../words";
import { addFiles } from "../work/drop";
import { Editor } from "./editor";
import { drawOutline } from "./outline";
import { periodPart } from "./period";
import { freshName, pointsPart } from "./points";
import { chooser, propertiesPart } from "./properties";
import { openReport } from "./report";

export function connectDesign(app: App): Editor {
  const editor = new Editor(app);
  const editing = () => app.panel === "design" && !app.tool && !app.link.held;
  app.clicks.design = (point) => editor.click(point);
  app.grab = (point) => (editing() ? editor.grab(point) : undefined);
  app.painters.push((sketch) => editing() && editor.paint(sketch));
  addEventListener("keydown", (event) => {
    if (
      event.target instanceof Element &&
      event.target.closest("input:not([type=range], [type=checkbox]), textarea, dialog")
    )
      return;
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (key === "y" || key === "z") app.history[key === "y" || event.shiftKey ? "redo" : "undo"]();
    else if ((event.key === "Delete" || event.key === "Backspace") && editing()) editor.remove();
    else return;
    event.preventDefault();
  });
  return editor;
}

function toolsPart(app: App, editor: Editor): Node[] {
  const drawBuilding = () =>
    drawOutline(
      app,
      SUN,
      (point) => app.core.groundAt(...point),
      (footprint) =>
        editor.add("buildings", { name: freshName(app.state.buildings, (n) => t("Building {n}", { n })), footprint }),
    );
  const plantTree = () =>
    app.use({
      hint: t("Click where the tree stands."),
      click(point) {
        const ground = app.core.groundAt(...point);
        if (!ground) return;
        app.use(undefined);
        editor.add("trees", {
          name: freshName(app.state.trees, (n) => t("Tree {n}", { n })),
          lon: ground.lon,
          lat: ground.lat,
        });
      },
    });
  const [undo, redo] = [
    iconButton("undo", t("Undo"), () => app.history.undo()),
    iconButton("redo", t("Redo"), () => app.history.redo()),
  ];
  app.watch(() => {
    [undo.disabled, redo.disabled] = [app.history.done.length === 0, app.history.undone.length === 0];
  });
  const addFile = button(t("Add a file"), () => chooseFiles("", (files) => addFiles(app, files)));
  return [
    row(button(t("Draw a building"), drawBuilding, "primary"), button(t("Plant a tree"), plantTree)),
    row(addFile, undo, redo),
  ];
}

export function designPanel(app: App, editor: Editor): Node[] {
  const side = () => (app.state.view === "lost" ? "lost" : app.state.proposal ? "after" : "before");
  const show = (chosen: "before" | "after" | "lost") =>
    app.set({
      proposal: chosen !== "before",
      view: chosen === "lost" ? chosen : app.state.view === "lost" ? "shaded" : app.state.view,
    });
  return [
    ...toolsPart(app, editor),
    chooser(app, editor),
    ...propertiesPart(app, editor),
    section(
      t("Before and after"),
      new Fields(app).segments(
        t("Before and after"),
        { before: t("Before"), after: t("After"), lost: t("Hours lost") },
        side,
        show,
      ),
      ...periodPart(app),
      ...pointsPart(app),
      row(button(t("Make a report"), () => openReport(app).catch(showError))),
    ),
  ];
}
