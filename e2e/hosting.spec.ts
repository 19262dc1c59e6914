import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { listen } from "./support/host.ts";
import { NGINX, nginx } from "./support/nginx.ts";
import { serve } from "./support/server.ts";
import { expect, test } from "./support/test.ts";

const VIEW = "ui=0&camera=-122.447,37.7675,400,0,-60&sun=250,20";

test("an export runs from nginx alone, under a sub-path, and shows what the server does", async ({
  globe,
  demo,
  page,
}, info) => {
  test.skip(!NGINX, "nginx is not installed");
  const flags = ["export", "--bbox", "-122.452,37.766,-122.442,37.773", info.outputPath("www/my globe")];
  execFileSync("bin/gnomon", flags, { stdio: "pipe" });
  expect(spawnSync("bin/gnomon", flags, { encoding: "utf8" }).stderr).toContain("new or empty");
  expect(readdirSync(info.outputPath("www"))).toEqual(["my globe"]);
  const host = await nginx(info.outputPath("nginx"), `root "${info.outputPath("www")}";`);

  await globe.open(demo, VIEW);
  const served = await globe.picture();
  await globe.open(`${host.url}my%20globe/`, VIEW);
  expect((await globe.picture()).differences(served, 8)).toBe(0);
  // Every tile that the viewer comes to want is there: a 404 would be a console error.
  for (const state of [
    { shadows: { technique: "raytraced" }, camera: { pitch: -5, heading: 200 } },
    { shadows: { technique: "csm" }, camera: { lon: 85.5, lat: 28.1, height: 9000 } },
    { camera: { height: 2e7, pitch: -90 } },
  ]) {
    await globe.settle(state);
    expect((await globe.stats()).tilesFailed).toBe(0);
  }
  await globe.open(`${host.url}my%20globe/`, "view=mask");
  expect((await globe.get()).camera.lon).toBeCloseTo(-122.445, 1);
  await expect(page.locator("#credits")).toContainText("OpenStreetMap");

  // A widget from the export answers as the server does, with no server to ask.
  const question = { lon: -122.4471, lat: 37.7701, date: "2026-06-21" };
  const { sunHours, zone } = await (
    await fetch(`${demo}sun?at=${question.lon},${question.lat}&date=${question.date}`)
  ).json();
  const html =
    '<link rel="icon" href="data:,"><script src="my globe/embed.js"></script><gnomon-globe view="mask"></gnomon-globe>';
  writeFileSync(info.outputPath("www/host.html"), html);
  await page.goto(`${host.url}host.html`);
  const answer = await page.locator("gnomon-globe").evaluate((widget, asked) => widget.sun(asked), question);
  expect(answer).toMatchObject({ sunHours, zone });
  host.stop();
});

test("two copies take turns behind nginx, under a sub-path", async ({ globe, demo }, info) => {
  test.skip(!NGINX, "nginx is not installed");
  const other = await serve();
  const routes = `location /sun/ { proxy_pass ${demo}; } location ~ ^/sun/(tiles/.*[02468])$ { proxy_pass ${other.url}$1$is_args$args; }`;
  const proxy = await nginx(info.outputPath("nginx"), routes);
  await globe.open(`${proxy.url}sun/`, VIEW);
  const proxied = await globe.picture();
  await globe.open(demo, VIEW);
  expect((await globe.picture()).differences(proxied)).toBe(0);

  const { version } = await (await fetch(`${demo}config.json`)).json();
  const [one, two] = await Promise.all(
    [demo, other.url].map((url) => fetch(`${url}tiles/buildings/0/0/0?v=${version}`)),
  );
  expect(two.headers.get("ETag")).toBe(one.headers.get("ETag"));
  expect(two.headers.get("Cache-Control")).toContain("public");
  proxy.stop();
  await other.stop();
});

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Serves files by their exact names, as a bucket does: no redirect, and no index for a folder. */
function filesOf(folder) {
  return ({ url }, response) => {
    const path = join(folder, new URL(url, "http://localhost").pathname);
    try {
      const body = readFileSync(path);
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  };
}

test("an export's element works from a host that never redirects, and through one that does", async ({
  page,
}, info) => {
  const area = ["--bbox", "-122.448,37.769,-122.446,37.771", "--max-zoom", "8"];
  execFileSync("bin/gnomon", ["export", ...area, info.outputPath("www/globe")], { stdio: "pipe" });
  const plain = await listen(filesOf(info.outputPath("www")));
  const redirecting = await listen(({ url }, response) => {
    const path = url.replace(/embed(\?|$)/, "embed/index.html$1");
    response.writeHead(302, { Location: new URL(path, plain.url).href }).end();
  });
  for (const [script, src] of [
    [plain.url, ""],
    [redirecting.url, ""],
    [plain.url, `src="${redirecting.url}globe/embed"`],
  ]) {
    const html = `<script src="${script}globe/embed.js"></script>
      <gnomon-globe ${src} view="mask" fov="40" camera="0,0,2e7,0,-90"></gnomon-globe>`;
    writeFileSync(info.outputPath("www/host.html"), html);
    await page.goto(`http://localhost:${plain.port}/host.html`);
    const element = page.locator("gnomon-globe");
    await element.evaluate((globe) => globe.idle());
    expect(await element.evaluate((globe) => globe.get())).toMatchObject({ fov: 40 });
    expect(await element.evaluate((globe) => globe.stats())).toMatchObject({ tilesFailed: 0, missing: [] });
  }
  redirecting.stop();
  plain.stop();
});
