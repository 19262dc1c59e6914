import type { FunctionComponent } from "preact";
import type { Drag } from "../bridge/canvas";
import type { Point } from "../bridge/core";
import type { Control } from "../options";
import type { Painter } from "../overlay/painter";
import type { IconName } from "../ui/icon";

/** One of the page's panels. To add one, write its file and name it in panels.ts. */
export interface Panel {
  /** Its element's id, and what `app.open` takes. */
  name: string;
  title: string;
  /** A panel with an icon has a button in the tool bar. */
  icon?: IconName;
  /** It is offered only if the URL's `controls` has all of these. */
  needs: Control[];
  Body: FunctionComponent;
  /** Takes a click on the globe while it is open. */
  click?(point: Point): void;
  /** May start a drag from a press on the globe. */
  grab?(point: Point): Drag | undefined;
  /** Draws over the globe while it is open, in the place of the sun's paths. */
  paint?(painter: Painter): void;
}
