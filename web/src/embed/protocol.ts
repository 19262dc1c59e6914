/** The messages between a host page and a widget. docs/embed.md describes them. */
import type { Gnomon, PartialState, Place, State } from "../state";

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

/** The calls that may change the state. */
export const CHANGING_CALLS: Call[] = ["set", "flyTo", "addBuilding", "removeBuilding", "addModel", "removeModel"];

/** The element's handshake. A widget answers at once with the time when it loaded, and does not start its viewer. */
export const HELLO = "hello";

/** The calls as a host page has them. */
export type Remote = {
  [Name in Call]: (...args: Parameters<Gnomon[Name]>) => Promise<Awaited<ReturnType<Gnomon[Name]>>>;
};

export interface Events {
  ready: State;
  change: State;
  /** In the frame's CSS pixels. The ground is null under the sky. */
  click: { x: number; y: number; ground: Place | null };
  /** After a fatal one, every call fails. */
  error: { message: string; fatal: boolean };
}

export type GnomonGlobeElement = Remote & {
  addEventListener<Name extends keyof Events>(name: Name, listener: (event: CustomEvent<Events[Name]>) => void): void;
} & HTMLElement;

/** A request with no call only subscribes to events. */
export interface Request {
  gnomon: typeof VERSION;
  id?: number | string;
  call?: Call | typeof HELLO;
  args?: unknown[];
  /** From the element: the state to resume from. It also asks for a Snapshot after each change. */
  resume?: PartialState;
  /** Which load of the widget the element means, by its answer to the handshake. */
  loadedAt?: unknown;
}

export type Answer = { id: Request["id"]; result: unknown } | { id: Request["id"]; error: string };
export type Notice = { [Name in keyof Events]: { event: Name; detail: Events[Name] } }[keyof Events];
/** The state, sent before the answer to the call that changed it. A `change` event may come later than that. */
export type Snapshot = { snapshot: State };
export type Reply = { gnomon: typeof VERSION } & (Answer | Notice | Snapshot);
