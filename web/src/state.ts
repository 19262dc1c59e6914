/** The public interface, window.gnomon. docs/viewer.md describes it. */

export interface State {
  camera: { lon: number; lat: number; height: number; heading: number; pitch: number };
  fov: number;
  time: string;
  sun: { azimuth: number; elevation: number } | null;
  view: "shaded" | "mask" | "cascades" | "maps" | "frusta";
  shadows: { technique: string; filter: string; cascades: number; mapSize: number; lambda: number };
}

export type PartialState = { [Field in keyof State]?: Partial<State[Field]> };

export interface Stats {
  frames: number;
  cpuMs: number;
  gpuMs: number;
  draws: number;
  triangles: number;
  cascades: { near: number; far: number; texelWidth: number; texelHeight: number }[];
  tiles: number;
  tilesLoading: number;
  tilesFailed: number;
  bytes: number;
  gpuBytes: number;
}

export interface Gnomon {
  set(partial: PartialState): void;
  get(): State;
  draw(): void;
  idle(): Promise<void>;
  stats(): Stats;
}

declare global {
  interface Window {
    gnomon: Gnomon;
  }
}
