/** The public interface, window.gnomon. docs/embed.md describes it, and `make` generates the state's own types. */

import type { Building, Camera, MarkedPoint, Model, Spot, State } from "./schema.gen";
import type { PlotResult, Report, Table } from "./study/results";

export * from "./schema.gen";

export type LonLat = Pick<Camera, "lon" | "lat">;
export type Place = Pick<Camera, "lon" | "lat" | "height">;
/** A point whose sun is measured. */
export type Sensor = Omit<MarkedPoint, "name">;

/** The state without the fields that may change in every frame. */
export type Scene = Omit<State, "camera" | "time" | "sun">;

export type NewModel = Pick<Model, "url" | "lon" | "lat"> & Partial<Model>;
export type NewBuilding = Pick<Building, "footprint"> & Partial<Building>;

export type PartialState = {
  [Field in keyof State]?: State[Field] extends (infer Entry)[] ? Partial<Entry>[] : Partial<State[Field]>;
};

/** A place to look at, from some metres away. */
export interface Target extends LonLat {
  distance?: number;
}

export interface SunQuestion extends LonLat, Partial<Omit<Spot, keyof LonLat>> {
  date?: string;
  year?: boolean;
}

export interface ShadowStats {
  cascades: { near: number; far: number; texelWidth: number; texelHeight: number }[];
  shadowBytes: number;
  castersLeftOut: number;
  errors: { differing: number; wrong: number } | null;
}

export interface Stats extends ShadowStats {
  compare: ShadowStats | null;
  frames: number;
  cpuMs: number;
  gpuMs: number;
  passMs: Record<"gBuffer" | "shadows" | "lighting" | "antialiasing", number> | null;
  draws: number;
  triangles: number;
  tiles: number;
  tilesLoading: number;
  tilesFailed: number;
  tilesLeftOut: number;
  missing: ("terrain" | "buildings" | "imagery")[];
  coarse: boolean;
  hours: { progress: number; low: number; high: number; colors: string[]; incomplete: boolean; coarse: boolean } | null;
  bytes: number;
  gpuBytes: number;
  lampBytes: number;
}

export interface Gnomon {
  set(partial: PartialState): void;
  get(): State;
  addModel(model: NewModel): Promise<void>;
  removeModel(url: string): void;
  addBuilding(building: NewBuilding): void;
  removeBuilding(name: string): void;
  flyTo(to: Partial<Camera> | Target): Promise<void>;
  screenshot(): Promise<Blob>;
  sun(question: SunQuestion): Promise<Report>;
  sunFile(question: SunQuestion, format: "csv" | "horizon"): Promise<string>;
  table(): Promise<Table>;
  plot(): Promise<PlotResult>;
  hoursAt(x: number, y: number): number | null;
  draw(): void;
  idle(): Promise<void>;
  stats(): Stats;
}

declare global {
  interface Window {
    gnomon: Gnomon;
  }
}
