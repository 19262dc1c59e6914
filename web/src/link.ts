import type { Core } from "./core";

const SETTLE_MS = 400;

/** Returns a function that writes the state into the address bar once it has stopped changing. */
export function linkKeeper(core: Core): () => void {
  let timer = 0;
  const write = () => {
    const state = core.get();
    const others = [...new URLSearchParams(location.search)].filter(
      ([name]) => !Object.hasOwn(state, name.replace(/\..*/, "")),
    );
    const query = new URLSearchParams([...core.parameters(), ...others]).toString();
    history.replaceState(null, "", `?${query.replaceAll("%2C", ",").replaceAll("%3A", ":")}${location.hash}`);
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(write, SETTLE_MS);
  };
}
