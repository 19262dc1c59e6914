/** What a host page and a widget say to each other. docs/embed.md describes it. */
import type { Gnomon, LonLat, State } from "../state";

export const VERSION = 1;

/** What a frame must allow for the full-screen, location and copy buttons. */
export const ALLOW = "fullscreen; geolocation; clipboard-write";

export const CALLS = [
  "set",
  "get",
  "idle",
  "stats",
  "flyTo",
  "addBuilding",
  "removeBuilding",
  "addModel",
  "removeModel",
  "screenshot",
  "sun",
  "sunFile",
  "table",
  "plot",
  "hoursAt",
] as const satisfies (keyof Gnomon)[];

export type Call = (typeof CALLS)[number];

/** The calls as a host page has them. */
export type Remote = {
  [Name in Call]: (...args: Parameters<Gnomon[Name]>) => Promise<Awaited<ReturnType<Gnomon[Name]>>>;
};

export interface Events {
  ready: State;
  change: State;
  /** In the frame's CSS pixels. The ground is null under the sky. */
  click: { x: number; y: number; ground: (LonLat & { height: number }) | null };
  /** After a fatal one, every call fails. */
  error: { message: string; fatal: boolean };
}

export type GnomonGlobeElement = Remote & {
  addEventListener<Name extends keyof Events>(name: Name, listener: (event: CustomEvent<Events[Name]>) => void): void;
} & HTMLElement;

/** One with no call only asks for events. */
export interface Request {
  gnomon: typeof VERSION;
  id?: number | string;
  call?: Call;
  args?: unknown[];
}

export type Answer = { id: Request["id"]; result: unknown } | { id: Request["id"]; error: string };
export type Notice = { [Name in keyof Events]: { event: Name; detail: Events[Name] } }[keyof Events];
export type Reply = { gnomon: typeof VERSION } & (Answer | Notice);
