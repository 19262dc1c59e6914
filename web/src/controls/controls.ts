import type { App } from "../app";
import { connectLab } from "../lab/lab";
import type { Control } from "../options";
import { element } from "../page";
import { connectDesign, designPanel } from "../study/design";
import { connectLegend } from "../study/legend";
import { mapPanel } from "../study/map";
import { connectMarks } from "../study/marks";
import { connectPoint, pointPanel } from "../study/point";
import { connectTourBar } from "../tour/bar";
import { tourPanel } from "../tour/panel";
import { Player } from "../tour/player";
import { t } from "../words";
import { connectDrop } from "../work/drop";
import { menuPanel } from "./menu";
import { connectNavigation } from "./navigation";
import { connectSearch } from "./search";
import { openShare } from "./share";
import { Shell } from "./shell";
import { connectSketch } from "./sketch";
import { connectStatus } from "./status";
import { connectTimeBar } from "./time-bar";

/** Wires up the controls that the URL asks for, and returns what paints the overlays again. */
export function connectControls(app: App): () => void {
  const [shell, player, lab] = [new Shell(app), new Player(app), connectLab(app)];
  const connectors: Record<Control, () => void> = {
    search: () => connectSearch(app, player),
    time: () => connectTimeBar(app),
    navigation: () => connectNavigation(app),
    point() {
      connectPoint(app);
      shell.addPanel("point", t("Sun here"), () => pointPanel(app));
    },
    map: () => shell.addPanel("map", t("Sun map"), () => mapPanel(app)),
    design() {
      const editor = connectDesign(app);
      shell.addPanel("design", t("Proposal"), () => designPanel(app, editor));
      connectDrop(app);
    },
    tour() {
      connectTourBar(app, player);
      if (app.options.controls.has("menu")) shell.addPanel("tour", t("Tour"), () => tourPanel(app, player));
    },
    share: () => shell.addButton("share", t("Share"), () => openShare(app)),
    menu() {
      shell.addPanel("menu", t("More"), () => menuPanel(app));
      shell.addPanel("lab", t("Shadow lab"), lab);
    },
  };
  connectStatus(app);
  connectLegend(app);
  connectMarks(app);
  for (const control of app.options.controls) connectors[control]();
  element("tools").hidden = element("tools").childElementCount === 0;
  return connectSketch(app);
}
