import type { App } from "../app";
import { chooseFiles, create, element, saveFile, showError } from "../page";
import { language, t } from "../words";
import { addFiles } from "../work/drop";
import { saveScene } from "../work/scene-file";
import { button, Fields, facts, section } from "./fields";

export function savePicture(app: App): void {
  const name = `gnomon-${app.day.date}-${app.day.clock.replace(":", "")}.png`;
  app.gnomon.screenshot().then((picture) => saveFile(name, picture), showError);
}

export function menuPanel(app: App): Node[] {
  const fields = new Fields(app);
  const { style } = document.documentElement;
  const theme = () => style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const openLab = () => {
    app.open("lab");
    element("lab-title").focus();
  };
  return [
    create(
      "div",
      { className: "list" },
      button(t("Save a picture"), () => savePicture(app)),
      button(t("Save as a scene file"), () => saveScene(app).catch(showError)),
      button(t("Open a file"), () => chooseFiles("", (files) => addFiles(app, files))),
      button(t("Shadow lab"), openLab),
    ),
    fields.segments(t("Theme"), { light: t("Light"), dark: t("Dark") }, theme, (chosen) => {
      style.colorScheme = chosen;
      app.link.write({ theme: chosen });
      app.refresh();
    }),
    fields.segments(
      t("Language"),
      { en: "English", zh: "中文" },
      () => language,
      (lang) => app.link.write({ lang }).then(() => location.reload()),
    ),
    section(
      t("Moving about"),
      facts(
        [t("Move"), t("Drag, or the arrow keys")],
        [t("Zoom"), t("Scroll or pinch, or + and −")],
        [t("Turn and tilt"), t("Right-drag or two fingers, or Shift and arrows")],
        [t("Choose a point"), t("Click, or Enter for the middle")],
      ),
    ),
  ];
}
