/** What the page and the worker say to each other. */

import type { LonLat, NewBuilding, PartialState, Place, Spot } from "../state";
import type { Narration, Picked, PlotResult, Report, SkylineDifference, Table } from "../study/results";

interface Studied {
  /** The fields that bear on the answer, as JSON. */
  state: string;
  zone: string;
  version: string;
  coverage: unknown;
}

interface Asked extends Studied {
  spot: Partial<Spot>;
  date: string;
  year: boolean;
}

export interface OpenedBuildings {
  buildings: NewBuilding[];
  guessed: number;
  skipped: number;
  /** "name: reason" for each of the skipped that is a footprint, but too much for a proposal. */
  refused: string[];
}

type Opened = { scene: PartialState; files: Record<string, string> | null } | OpenedBuildings;

/** Each job of cmd/worker: what it is given, and what it gives. */
export interface Jobs {
  model: [{ url: string; zUp?: boolean; centred?: boolean }, Uint8Array];
  /** The path of the dropped file that a URL means. */
  locate: [{ url: string }, string];
  /** The paths of the other dropped files that a model reads. */
  needs: [{ url: string }, string[]];
  /** A scene file, or GeoJSON. */
  open: [{ url: string }, Opened];
  narration: [{ url: string }, Narration];
  snap: [{ at: number; pauses: Narration["pauses"] }, number];
  pick: [Studied & { ray: number[] }, Picked | null];
  resolve: [Studied & { places: LonLat[] }, (Place | null)[]];
  point: [Asked, { report: Report; csv: string }];
  horizon: [Asked, { file: string; difference: SkylineDifference | null }];
  table: [Studied, { table: Table; csv: string }];
  plot: [Studied, PlotResult];
}

export interface Request {
  id: number;
  job: keyof Jobs;
  given: Jobs[keyof Jobs][0];
  /** What URLs are relative to. */
  base: string;
  /** Those that the page holds, by their paths. */
  files: Map<string, Blob>;
}

export type Reply = { id: number } & ({ result: unknown } | { problem: string } | { progress: number });
