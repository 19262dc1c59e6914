import { designPanel } from "./design/design";
import { labPanel } from "./lab/lab";
import { mapPanel } from "./map";
import { menuPanel } from "./menu";
import type { Panel } from "./panel";
import { pointPanel } from "./point/point";
import { tourPanel } from "./tour";

/** In the order of the tool bar. */
export const PANELS: Panel[] = [pointPanel, mapPanel, designPanel, tourPanel, menuPanel, labPanel];
