import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";

export const NGINX = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "nginx"))
  .find(existsSync);

/** Starts nginx on loopback with some directives in its server block, and all its files in a folder. */
export async function nginx(folder, directives, top = "master_process off;") {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  mkdirSync(folder, { recursive: true });
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${folder};`)
    .join(" ");
  const types =
    "types { text/html html; text/css css; application/javascript js; application/wasm wasm; image/svg+xml svg; }";
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; ${top} pid ${folder}/pid; events { worker_connections 1024; }
    http { ${types} ${scratch} access_log off; log_not_found off; sendfile on; server { listen 127.0.0.1:${port}; ${directives} } }`,
  );
  const child = spawn(NGINX, ["-e", "stderr", "-c", join(folder, "nginx.conf")], { stdio: "inherit" });
  const url = `http://127.0.0.1:${port}/`;
  while (child.exitCode === null && !(await fetch(`${url}ready`).catch(() => null)))
    await new Promise((resume) => setTimeout(resume, 20));
  return { url, stop: () => child.kill() };
}
