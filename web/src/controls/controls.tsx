import { effect } from "@preact/signals";
import { render } from "preact";
import { app } from "../app/app";
import { controls } from "../options";
import { element } from "../page";
import { Dialogs } from "../ui/dialog";
import { connectDrop } from "../work/drop";
import { Divider } from "./divider";
import { Footer } from "./footer";
import { connectKeys } from "./keys";
import { Legend } from "./legend";
import { Navigation } from "./navigation";
import { CoarseGround, Hint, MissingData, Notices } from "./notices";
import { watchPointer } from "./pointer";
import { watchTiles } from "./progress";
import { SearchBar } from "./search";
import { Panels, Tools } from "./shell";
import { TimeBar } from "./time-bar";
import { Caption, TourBar } from "./tour-bar";

/** The controls over the globe, limited to those that the URL asks for. */
function Controls() {
  return (
    <>
      <Divider />
      <div id="top" class="chrome">
        {controls.has("search") && <SearchBar />}
        <Tools />
      </div>
      <Panels />
      <Notices>
        <Hint />
        <MissingData />
        <CoarseGround />
      </Notices>
      {controls.has("navigation") && <Navigation />}
      <div id="dock" class="chrome">
        <Caption />
        <Legend />
        {controls.has("tour") && <TourBar />}
        {controls.has("time") && <TimeBar />}
        <Footer />
      </div>
    </>
  );
}

export function showNoticesAlone() {
  render(<Notices />, element("controls"));
}

export function showControls() {
  render(<Controls />, element("controls"));
  render(<Dialogs />, element("dialogs"));
  // The style sheets choose the layout by these attributes.
  effect(() => {
    document.body.dataset.panel = app.panel.value?.name ?? "";
    document.body.dataset.tool = app.tool.value ? "on" : "";
  });
  const dock = element("dock");
  new ResizeObserver(() => document.body.style.setProperty("--dock", `${dock.offsetHeight}px`)).observe(dock);
  watchTiles();
  watchPointer();
  connectKeys();
  if (controls.has("design")) connectDrop();
}
