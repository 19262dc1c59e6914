import { spawn } from "node:child_process";
import { once } from "node:events";

/** Starts bin/gnomon on a free port of the loopback address. */
export async function serve(flags = []) {
  const child = spawn("bin/gnomon", ["serve", "--listen", "127.0.0.1:0", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [said] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = String(said).match(/http:\S+/)?.[0];
  if (!url) throw new Error(`bin/gnomon ended with status ${said}`);
  return { url, stop: () => child.kill() };
}
