import { app } from "../app/app";
import { isForGlobe } from "../input";
import * as player from "../tour/player";
import { remove } from "../work/edits";
import { closePanel } from "./shell";

/** Fields that hold no part of the scene, such as the search, keep the browser's own undo. */
const OWN_UNDO = "input:not([type=range], [type=checkbox], [data-edits]), dialog";

function press(event: KeyboardEvent): boolean {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey) {
    const letter = key.toLowerCase();
    if (!["y", "z"].includes(letter) || (target instanceof Element && target.closest(OWN_UNDO))) return false;
    if (letter === "y" || event.shiftKey) app.redo();
    else app.undo();
    return true;
  }
  // Anywhere else, these keys are for the control that has the focus.
  if (!isForGlobe(event) || (key !== "Delete" && key !== "Backspace")) return false;
  const selection = app.store.selection.value;
  if (app.tool.value) app.tool.value.undo?.();
  else if (selection && app.panel.value?.name === "design") app.edit(remove(app.scene, selection));
  return true;
}

function dismiss() {
  if (document.querySelector("dialog[open], :popover-open")) return;
  if (app.tool.value) app.endTool();
  else closePanel();
}

export function connectKeys() {
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") return dismiss();
    // The key has moved the camera, which interrupts a tour.
    if (event.defaultPrevented && isForGlobe(event)) player.interrupt();
    else if (press(event)) event.preventDefault();
  });
}
