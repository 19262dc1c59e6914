/** The public interface, window.gnomon. docs/embed.md describes it. */

import type { PlotResult, Report, Table } from "./study/results";

export type Role = "both" | "cast" | "receive" | "none";

/** docs/shadows.md describes these. */
export interface Shadows {
  technique: "csm" | "single" | "psm" | "lispsm" | "logpsm" | "sdsm" | "volumes" | "raytraced";
  filter: "hard" | "linear" | "pcf4" | "pcf16" | "vsm" | "pcss";
  prefilter: "mipmap" | "gaussian" | "sat";
  bleed: number;
  soft: boolean;
  splits: "auto" | "uniform" | "logarithmic" | "midway" | "lambda" | number[];
  lambda: number;
  cascades: number;
  mapSize: number;
  depthBits: 16 | 24 | 32;
  fit: boolean;
  faces: "auto" | "back" | "front";
  constantBias: number;
  slopeBias: number;
  normalBias: number;
  planeBias: number;
  normalShading: boolean;
  darkness: number;
  maxDistance: number;
  terrain: Role;
  buildings: Role;
}

/** docs/scenes.md describes models and lights. */
export interface Position {
  lon: number;
  lat: number;
  height: number | null;
  above: number;
}

export interface Model extends Position {
  url: string;
  heading: number;
  /** Null is 1, unless that gives a size that cannot be believed. get() shows it as 1. */
  scale: number | null;
  up: "y" | "z";
  origin: "auto" | "file" | "base";
  shadows: Role;
  existing: boolean;
}

export interface Light extends Position {
  type: "point" | "spot";
  heading: number;
  pitch: number;
  angle: number;
  color: string;
  intensity: number;
  range: number;
}

export interface LonLat {
  lon: number;
  lat: number;
}

export interface Camera extends LonLat {
  height: number;
  heading: number;
  pitch: number;
}

export type Outline = [lon: number, lat: number][];

/** docs/scenes.md describes the proposal and the study. */
export interface Building {
  name: string;
  footprint: Outline;
  holes: Outline[];
  height: number;
  minHeight: number;
  roof: "flat" | "shed" | "gable";
  roofHeight: number;
  roofHeading: number | null;
}

export interface Tree extends LonLat {
  name: string;
  height: number;
  width: number;
}

export interface Edit extends LonLat {
  hidden: boolean;
  height: number | null;
}

export interface Plan extends LonLat {
  url: string;
  width: number;
  heading: number;
  opacity: number;
}

export interface Study {
  from: string | null;
  to: string | null;
  start: string;
  end: string;
  clock: "civil" | "solar";
  step: number;
  minSpell: number;
  minElevation: number;
  threshold: number;
}

type Triple = [number, number, number];

/** Ties a point to a roof or a wall. A click writes it, and it lasts while the point is where that was `picked`. */
export interface Anchor {
  surface: "roof" | "wall";
  kind: "building" | "drawn" | "tree" | "model";
  picked: Triple;
  name?: string;
  index?: number;
  count?: number;
  size?: number;
  wall?: number;
  at?: Triple;
  normal?: Triple;
}

/** A point whose sun is measured. */
export interface Sensor extends Position {
  on: Anchor | null;
}

export interface Spot extends Sensor {
  tilt: number;
  /** Null faces the equator. get() shows the degrees. */
  azimuth: number | null;
}

export interface MarkedPoint extends Sensor {
  name: string;
}

export interface Stop {
  at: number;
  camera: Camera;
  time: string;
  proposal: boolean;
  caption: string;
}

export interface State {
  camera: Camera;
  fov: number;
  time: string;
  sun: { azimuth: number; elevation: number } | null;
  view: "shaded" | "hours" | "lost" | "mask" | "errors" | "texels" | "cascades" | "maps" | "frusta";
  shadows: Shadows;
  compare: Shadows | null;
  divider: number;
  models: Model[];
  lights: Light[];
  proposal: boolean;
  buildings: Building[];
  trees: Tree[];
  edits: Edit[];
  plan: Plan | null;
  study: Study;
  spot: Spot | null;
  points: MarkedPoint[];
  plot: { outline: Outline; on: "ground" | "roofs" } | null;
  tour: { narration: string | null; stops: Stop[] };
}

/** The state but for the fields that change with every frame of a move. */
export type Scene = Omit<State, "camera" | "time" | "sun">;

export type NewModel = Pick<Model, "url" | "lon" | "lat"> & Partial<Model>;
export type NewBuilding = Pick<Building, "footprint"> & Partial<Building>;

export type PartialState = {
  [Field in keyof State]?: State[Field] extends (infer Entry)[] ? Partial<Entry>[] : Partial<State[Field]>;
};

/** A place to look at, from some metres away. */
export interface Sight extends LonLat {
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
  flyTo(to: Partial<Camera> | Sight): Promise<void>;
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
