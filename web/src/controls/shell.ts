import type { App, PanelName } from "../app";
import { type Icon, icon } from "../icons";
import { create, element } from "../page";
import { t } from "../words";
import { button, iconButton } from "./fields";

/** The tool bar, the one panel that is open, and the hint of the tool in use. */
export class Shell {
  private readonly buttons = new Map<PanelName, HTMLElement>();

  constructor(private readonly app: App) {
    const hint = create("p", {});
    const done = button(t("Done"), () => app.tool?.finish?.(), "primary");
    element("hint").append(
      hint,
      done,
      button(t("Cancel"), () => app.use(undefined)),
    );
    app.watch(() => {
      element("hint").hidden = !app.tool;
      hint.textContent = app.tool?.hint ?? "";
      done.hidden = !app.tool?.finish;
      Object.assign(document.body.dataset, { panel: app.panel ?? "", tool: app.tool ? "on" : "" });
    });
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || document.querySelector("dialog[open], :popover-open")) return;
      if (app.tool) app.use(undefined);
      else this.close();
    });
    new ResizeObserver(() => {
      document.body.style.setProperty("--dock", `${element("dock").offsetHeight}px`);
    }).observe(element("dock"));
  }

  addButton(name: Icon, label: string, onclick: () => void): HTMLElement {
    const made = create("button", { type: "button", title: label, onclick }, icon(name), create("span", {}, label));
    element("tools").append(made);
    return made;
  }

  /** A panel is built when it is first opened. */
  addPanel(name: PanelName, title: string, build: () => Node[]): void {
    const { app } = this;
    const heading = create("h2", { id: `${name}-title`, tabIndex: -1 }, title);
    const body = create("div", { className: "body" });
    const close = iconButton("close", t("Close"), () => this.close());
    const panel = create(
      "section",
      { id: name, className: "panel card" },
      create("div", { className: "head" }, heading, close),
      body,
    );
    panel.setAttribute("aria-labelledby", heading.id);
    element("panels").append(panel);
    if (name !== "lab") {
      const toggle = this.addButton(name, title, () => {
        app.open(app.panel === name ? undefined : name);
        heading.focus();
      });
      toggle.setAttribute("aria-controls", name);
      this.buttons.set(name, toggle);
    }
    let built = false;
    app.watch(() => {
      panel.hidden = app.panel !== name;
      this.buttons.get(name)?.setAttribute("aria-expanded", String(!panel.hidden));
      if (panel.hidden || built) return;
      built = true;
      body.append(...build());
    });
  }

  private close(): void {
    const { panel } = this.app;
    if (panel && element(panel).contains(document.activeElement)) (this.buttons.get(panel) ?? element("globe")).focus();
    this.app.open(undefined);
  }
}
