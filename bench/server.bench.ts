import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nginx } from "../e2e/support/nginx.ts";
import { serve } from "../e2e/support/server.ts";
import { test, writeCity, writeRaster } from "./inputs.ts";
import { median } from "./scenes.ts";

// These need Linux, nginx, wrk and GDAL.

const peakMB = (pid) => Math.round(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024);
const wrk = (...flags) => execFileSync("wrk", ["-t1", "-H", "Accept-Encoding: gzip", ...flags], { encoding: "utf8" });
const rate = (report) => Number(report.match(/Requests\/sec:\s*(\S+)/)[1]);

test("server: a cached tile, beside nginx with the same bytes", async ({ demo, folder }) => {
  execFileSync("chmod", ["755", folder]);
  const host = await nginx(
    join(folder, "nginx"),
    `root ${folder}; gzip_static on; keepalive_requests 1000000;`,
    "worker_processes auto;",
  );
  for (const path of ["elevation/13/6040/3428", "imagery/3/4/2"]) {
    const url = `${demo}tiles/${path}`;
    execFileSync("curl", ["-sH", "Accept-Encoding: gzip", "-o", join(folder, "tile"), url]);
    const rates = [0, 1, 2].map(() => [url, `${host.url}tile`].map((address) => rate(wrk("-c32", "-d4s", address))));
    const [own, peer] = [0, 1].map((side) => median(rates.map((pair) => pair[side])));
    console.log(
      `${statSync(join(folder, "tile")).size} bytes: ${own} a second, nginx ${peer}, ratio ${(own / peer).toFixed(2)}`,
    );
  }
  host.stop();
});

test("server: 200 clients for a minute, from cold", async ({ folder }) => {
  const script = `local sites = {{0.73742, 0.41865}, {0.15987, 0.38655}}
    request = function()
      local site, kind = sites[math.random(2)], math.random(3)
      local zoom = kind == 1 and math.random(13, 18) or math.random(0, 15)
      if kind == 1 then site = sites[2] end
      local function near(share) return math.floor((share + (math.random() - 0.5) * (kind == 1 and 0.00007 or 0.001)) * 2 ^ zoom) end
      return wrk.format("GET", "/tiles/" .. (kind == 1 and "overlay" or "elevation") .. "/" .. zoom .. "/" .. near(site[1]) .. "/" .. near(site[2]))
    end`;
  writeFileSync(join(folder, "tiles.lua"), script);
  const server = await serve();
  const report = wrk("-c200", "-d60s", "--timeout", "30s", "--latency", "-s", join(folder, "tiles.lua"), server.url);
  console.log(`${report}peak memory ${peakMB(server.pid)} MB`);
  await server.stop();
});

for (const count of [100_000, 1_000_000]) {
  test(`server: ${count} footprints`, async ({ folder }) => {
    const path = writeCity(folder, count);
    const startMs = performance.now();
    const server = await serve(["--buildings", path, "--cache", join(folder, "cache")]);
    console.log(
      `${statSync(path).size >> 20} MB: ready in ${((performance.now() - startMs) / 1000).toFixed(1)} s and ${peakMB(server.pid)} MB`,
    );
    await server.stop();
  });
}

test("server: a 10,000 × 10,000 raster", async ({ folder }) => {
  const large = writeRaster(folder, 10_000);

  // GDAL's programs count too, so the memory of the whole process group is sampled.
  const [startMs, samples] = [performance.now(), [0]];
  const sampler = setInterval(() => {
    const { stdout } = spawnSync("ps", ["-o", "rss=", "-C", "gnomon,gdalwarp,gdalinfo,gdal_translate"], {
      encoding: "utf8",
    });
    samples.push(stdout.split("\n").reduce((sum, kB) => sum + Number(kB), 0));
  }, 100);
  const server = await serve(["--terrain", large, "--cache", join(folder, "cache")]);
  clearInterval(sampler);
  const cacheMB = Number.parseInt(execFileSync("du", ["-sm", join(folder, "cache")]), 10);
  console.log(
    `${((performance.now() - startMs) / 1000).toFixed(0)} s, peak ${Math.max(...samples) >> 10} MB with GDAL, ${cacheMB} MB of cache`,
  );
  await server.stop();
});
