import type { PartialState } from "./state";

export interface NamedView {
  name: string;
  state: PartialState;
}

/** The server's config.json. */
export interface Config {
  /** Goes in the address of each tile, so that caches may keep them. */
  version: string;
  imageryZoom: number;
  /** For cmd/viewer to read. */
  overlay: number[][];
  credits: string[];
  /** The page opens on the first. */
  views: NamedView[];
  online: boolean;
  exported?: boolean;
}

/** The query that the page gave this script, for the files of the same build. */
export const BUILD_QUERY = new URL(import.meta.url).search;
