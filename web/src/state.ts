/** The public interface, window.gnomon. docs/viewer.md describes it. */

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
  scale: number;
  shadows: Role;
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

export interface State {
  camera: { lon: number; lat: number; height: number; heading: number; pitch: number };
  fov: number;
  time: string;
  sun: { azimuth: number; elevation: number } | null;
  view: "shaded" | "mask" | "errors" | "texels" | "cascades" | "maps" | "frusta";
  shadows: Shadows;
  compare: Shadows | null;
  divider: number;
  models: Model[];
  lights: Light[];
}

export type NewModel = Pick<Model, "url" | "lon" | "lat"> & Partial<Model>;
export type NewLight = Pick<Light, "lon" | "lat"> & Partial<Light>;

export type PartialState = { [Field in Exclude<keyof State, "models" | "lights">]?: Partial<State[Field]> } & {
  models?: NewModel[];
  lights?: NewLight[];
};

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
  missing: ("terrain" | "buildings" | "imagery")[];
  coarse: boolean;
  bytes: number;
  gpuBytes: number;
  lampBytes: number;
}

export interface Gnomon {
  set(partial: PartialState): void;
  get(): State;
  addModel(model: NewModel): Promise<void>;
  draw(): void;
  idle(): Promise<void>;
  stats(): Stats;
}

declare global {
  interface Window {
    gnomon: Gnomon;
  }
}
