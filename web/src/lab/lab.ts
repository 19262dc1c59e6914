import type { Core } from "../core";
import { element } from "../page";
import type { Gnomon, PartialState, State } from "../state";
import { connectDivider } from "./divider";
import { figures } from "./figures";
import { modelList } from "./model-list";
import { connectSettings } from "./settings";

/** Sets a part of the state, and shows a remark or else why it was refused. */
export type Apply = (partial: PartialState, remark?: string) => void;

export interface Lab {
  stateChanged(): void;
  frameFinished(): void;
}

/** Wires up the Shadow lab. While it is closed, it builds and updates nothing but the divider. */
export function connectLab(gnomon: Gnomon, core: Core): Lab {
  const [panel, toggle] = [element("lab"), element("lab-toggle")];
  const [view, comparing] = [element<HTMLSelectElement>("view"), element<HTMLInputElement>("comparing")];
  const showDivider = connectDivider(gnomon);
  let showSettings: ((state: State) => void) | undefined;
  let [shownSettings, shownModels] = ["", ""];

  const apply: Apply = (partial, remark = "") => {
    let said = remark;
    try {
      gnomon.set(partial);
    } catch (refusal) {
      said = (refusal as Error).message;
      shownModels = "";
    }
    element("lab-remark").textContent = said;
    shownSettings = "";
    stateChanged();
    timeAgain();
  };

  /** The first frame of new settings also compiles their shaders, so it is the second that is timed. */
  let timing = false;
  async function timeAgain(): Promise<void> {
    if (timing) return;
    timing = true;
    await gnomon.idle();
    timing = false;
    if (!panel.hidden) gnomon.draw();
  }

  function stateChanged(): void {
    const state = gnomon.get();
    showDivider(state);
    if (panel.hidden) return;
    view.value = state.view;
    comparing.checked = state.compare !== null;
    panel.dataset.view = state.view;
    panel.classList.toggle("comparing", comparing.checked);
    // Fields are left alone while only the camera moves: someone may be typing in one.
    const [settings, models] = [JSON.stringify([state.shadows, state.compare]), JSON.stringify(state.models)];
    showSettings ??= connectSettings(element("settings"), core, apply);
    if (settings !== shownSettings) showSettings(state);
    if (models !== shownModels) showModels(state);
    [shownSettings, shownModels] = [settings, models];
  }

  function showModels({ models }: State): void {
    const list = element("models");
    const fields = () => [...list.querySelectorAll<HTMLElement>("input, select, button")];
    const focused = fields().indexOf(document.activeElement as HTMLElement);
    list.replaceChildren(...modelList(models, apply));
    fields()[focused]?.focus();
  }

  function frameFinished(): void {
    if (!panel.hidden) element("figures").replaceChildren(...figures(gnomon.stats()));
  }

  toggle.onclick = () => {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = String(!panel.hidden);
    stateChanged();
    frameFinished();
    timeAgain();
  };
  view.onchange = () => apply({ view: view.value as State["view"] });
  comparing.onchange = () => apply({ compare: comparing.checked ? gnomon.get().shadows : null });
  return { stateChanged, frameFinished };
}
