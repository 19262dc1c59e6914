import type { Core } from "./core";

const SETTLE_MS = 400;

/** Returns the pairs of a query, with lists read from their JSON. What is not JSON is left for the viewer to name. */
export function readLink(parameters: URLSearchParams): [string, unknown][] {
  return [...parameters].map(([name, text]) => {
    try {
      return [name, text.trimStart().startsWith("[") ? JSON.parse(text) : text];
    } catch {
      return [name, text];
    }
  });
}

/** Returns a function that writes the state into the address bar once it has stopped changing. */
export function linkKeeper(core: Core): () => void {
  let timer = 0;
  const write = () => {
    const state = core.get();
    const others = [...new URLSearchParams(location.search)].filter(
      ([name]) => !Object.hasOwn(state, name.replace(/\..*/, "")),
    );
    const own = core
      .parameters()
      .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
    const query = new URLSearchParams([...own, ...others]).toString();
    history.replaceState(null, "", `?${query.replaceAll("%2C", ",").replaceAll("%3A", ":")}${location.hash}`);
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(write, SETTLE_MS);
  };
}
