import { effect } from "@preact/signals";
import { render } from "preact";
import type { App } from "../app/app";
import { element } from "../page";
import { Dialogs } from "../ui/dialog";
import { connectDrop } from "../work/drop";
import { Divider } from "./divider";
import { connectKeys } from "./keys";
import { Legend } from "./legend";
import { Margin } from "./margin";
import { Navigation } from "./navigation";
import { Notices } from "./notices";
import { watchPointer } from "./pointer";
import { watchTiles } from "./progress";
import { Finder } from "./search";
import { Panels, Tools } from "./shell";
import { TimeBar } from "./time-bar";
import { Caption, TourBar } from "./tour-bar";

function Dock({ app }: { app: App }) {
  const { controls } = app.options;
  return (
    <div id="dock" class="chrome">
      <Caption app={app} />
      <Legend app={app} />
      {controls.has("tour") && <TourBar app={app} />}
      {controls.has("time") && <TimeBar app={app} />}
      <Margin app={app} />
    </div>
  );
}

/** All that lies over the globe, as far as the URL asks for it. */
function Controls({ app }: { app: App }) {
  const { controls } = app.options;
  return (
    <>
      <Divider app={app} />
      <div id="top" class="chrome">
        {controls.has("search") && <Finder app={app} />}
        <Tools app={app} />
      </div>
      <Panels app={app} />
      <Notices app={app} />
      {controls.has("navigation") && <Navigation app={app} />}
      <Dock app={app} />
    </>
  );
}

export function showNoticesAlone(): void {
  render(<Notices app={undefined} />, element("controls"));
}

export function showControls(app: App): void {
  render(<Controls app={app} />, element("controls"));
  render(<Dialogs app={app} />, element("dialogs"));
  // The styles lay the page out by these.
  effect(() => {
    document.body.dataset.panel = app.panel.value?.name ?? "";
    document.body.dataset.tool = app.tool.value ? "on" : "";
  });
  const dock = element("dock");
  new ResizeObserver(() => document.body.style.setProperty("--dock", `${dock.offsetHeight}px`)).observe(dock);
  watchTiles(app.store);
  watchPointer();
  connectKeys(app);
  if (app.options.controls.has("design")) connectDrop(app);
}
