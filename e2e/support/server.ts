import { spawn } from "node:child_process";
import { once } from "node:events";

/** Starts a server on a free port of the loopback address. stop() gives its exit status. */
export async function serve(flags = [], binary = "bin/gnomon") {
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", ...flags], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const server = { log: "", pid: child.pid };
  child.stderr.on("data", (text) => {
    server.log += text;
  });
  const ended = once(child, "close").then(([status]) => status);
  const said = await Promise.race([once(child.stdout, "data"), ended]);
  const url = String(said).match(/http:\S+/)?.[0];
  if (!url) throw new Error(`${binary} ended with status ${said}: ${server.log}`);
  const stop = () => {
    child.kill();
    return ended;
  };
  return Object.assign(server, { url, stop });
}
