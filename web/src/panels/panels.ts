import { controls } from "../options";
import { designPanel } from "./design/design";
import { labPanel } from "./lab/lab";
import { mapPanel } from "./map";
import { menuPanel } from "./menu";
import { pointPanel } from "./point/point";
import { tourPanel } from "./tour";

/** In the order of the tool bar. */
const ALL_PANELS = [pointPanel, mapPanel, designPanel, tourPanel, menuPanel, labPanel];

/** Those that the URL's controls allow. */
export const PANELS = ALL_PANELS.filter(({ needs }) => needs.every((control) => controls.has(control)));
