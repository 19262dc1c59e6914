import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as base } from "./person.ts";

/** Answers on a free port of the loopback address. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { port, url: `http://127.0.0.1:${port}/`, stop };
}

/** `host` is another site. It serves the example, pointed at the demo, and the pages that a test adds. */
export const test = base.extend({
  host: async ({ demo }, use) => {
    const pages = {
      "/": readFileSync("examples/embed.html", "utf8").replace("http://127.0.0.1:8080/", demo),
      "/garden.js": readFileSync("examples/garden.js"),
    };
    const server = await listen(({ url }, response) => {
      response.writeHead(200, {
        "Content-Type": url.endsWith(".js") ? "text/javascript" : "text/html",
        "Access-Control-Allow-Origin": "*",
      });
      response.end(pages[decodeURI(url)] ?? "");
    });
    await use({ pages, url: `http://localhost:${server.port}/` });
    server.stop();
  },
});
