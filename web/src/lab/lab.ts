import type { App } from "../app";
import { element, reasonOf } from "../page";
import type { PartialState, State } from "../state";
import { connectDivider } from "./divider";
import { figures } from "./figures";
import { connectSettings } from "./settings";

/** Sets a part of the state, and shows a remark or else why it was refused. */
export type Apply = (partial: PartialState, remark?: string) => void;

/** Wires up the divider, and returns what builds the Shadow lab. */
export function connectLab(app: App): () => Node[] {
  const showDivider = connectDivider(app.gnomon);
  app.watch(() => showDivider(app.state));
  return () => labPanel(app);
}

function labPanel(app: App): Node[] {
  const { gnomon, core } = app;
  const parts = element("lab-parts");
  const [view, comparing] = [element<HTMLSelectElement>("view"), element<HTMLInputElement>("comparing")];
  let [shown, open, timing] = ["", false, false];

  const apply: Apply = (partial, remark = "") => {
    let said = remark;
    try {
      gnomon.set(partial);
    } catch (refusal) {
      said = reasonOf(refusal);
    }
    element("lab-remark").textContent = said;
    shown = "";
    show(gnomon.get());
    timeAgain();
  };
  const showSettings = connectSettings(element("settings"), core, apply);
  const showFigures = () => open && element("figures").replaceChildren(...figures(gnomon.stats()));

  /** The first frame of new settings also compiles their shaders, so it is the second that is timed. */
  async function timeAgain(): Promise<void> {
    if (timing) return;
    timing = true;
    await gnomon.idle();
    timing = false;
    if (open) gnomon.draw();
  }

  function show(state: State): void {
    view.value = state.view;
    comparing.checked = state.compare !== null;
    element("lab").dataset.view = state.view;
    element("lab").classList.toggle("comparing", comparing.checked);
    // Fields are left alone while the rest changes: someone may be typing in one.
    const settings = JSON.stringify([state.shadows, state.compare]);
    if (settings !== shown) showSettings(state);
    shown = settings;
  }

  app.frameWatchers.push(showFigures);
  app.watch(() => {
    const opens = !open && app.panel === "lab";
    open = app.panel === "lab";
    if (open) show(app.state);
    if (opens) timeAgain();
    showFigures();
  });
  view.onchange = () => apply({ view: view.value as State["view"] });
  comparing.onchange = () => apply({ compare: comparing.checked ? gnomon.get().shadows : null });
  parts.hidden = false;
  return [parts];
}
