import type { FunctionComponent } from "preact";
import type { App } from "../app/app";
import type { Point } from "../bridge/core";
import type { Control } from "../options";
import type { Sketch } from "../picture/sketch";
import type { IconName } from "../ui/icon";

/** One of the page's panels. To add one, write its file and name it in panels.ts. */
export interface Panel {
  /** Its element's id, and what `app.open` takes. */
  name: string;
  title: string;
  /** One with an icon has a button in the tool bar. */
  icon?: IconName;
  /** The URL's controls that it shows with. */
  needs: Control[];
  Body: FunctionComponent<{ app: App }>;
  /** Takes a click on the globe while it is open. */
  click?(app: App, point: Point): void;
  /** May take a press on the globe for a drag, and return what follows the pointer. */
  grab?(app: App, point: Point): ((to: Point) => void) | undefined;
  /** Draws over the globe while it is open, in the place of the sun's paths. */
  paint?(app: App, sketch: Sketch): void;
}
