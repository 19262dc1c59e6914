import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { serve } from "../e2e/support/server.ts";
import { test, writeCity, writeRaster } from "./inputs.ts";
import { BEFORE, median } from "./scenes.ts";

// These need GNU time and GDAL. GNOMON_BEFORE may name another build, which is timed in the same run.

const builds = Object.entries({ gnomon: "bin/gnomon", before: BEFORE }).filter(([, path]) => path);

/** Runs a command, and returns its wall time and its CPU time in seconds, and its peak memory in MB. */
function measure(folder: string, command: string[]) {
  const report = join(folder, "time");
  const { status, stderr } = spawnSync("time", ["-o", report, "-f", "%e %U %S %M", ...command], { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const [wallS, userS, systemS, peakKB] = readFileSync(report, "utf8").split(" ").map(Number);
  return [wallS, userS + systemS, peakKB / 1024];
}

function describe(runs: number[][]) {
  const [wallS, cpuS, peakMB] = [0, 1, 2].map((column) => median(runs.map((run) => run[column])));
  return `${wallS.toFixed(2)} s, ${cpuS.toFixed(2)} s of CPU, ${peakMB.toFixed(0)} MB`;
}

/** Times the whole process of `gnomon sun` with an empty cache, and then the median of some later runs. */
function timeSun(folder: string, flags: string[], laterRuns = 5) {
  for (const [name, path] of builds) {
    const command = [path, "sun", "--time", "2026-12-21T12:00:00Z", "--cache", join(folder, name), ...flags];
    const [first, ...later] = Array.from({ length: 1 + laterRuns }, () => measure(folder, command));
    console.log(`${name}: first ${describe([first])}${laterRuns ? `; later ${describe(later)}` : ""}`);
  }
}

for (const [site, at] of Object.entries({ Langtang: "85.5,28.21", "the Haight": "-122.4469,37.77" })) {
  test(`start: the demo, in ${site}`, ({ folder }) => timeSun(folder, ["--at", at]));
}

test("start: 45 MB of GeoJSON", ({ folder }) => {
  timeSun(folder, ["--at", "2.05,48.05", "--buildings", writeCity(folder, 195_000)], 3);
});

test("start: a raster of 41 million cells", ({ folder }) => {
  timeSun(folder, ["--at", "10.38,46.99", "--terrain", writeRaster(folder, 6400)], 3);
});

test("start: 1,024 tiles of 0.8 m with no upper zooms", ({ folder }) => {
  const tiles = join(folder, "tiles");
  execFileSync("go", ["run", "./bench/finetiles", tiles]);
  timeSun(folder, ["--at", "10.382,47.02", "--terrain", tiles], 0);
});

for (const across of [12, 24, 48]) {
  test(`start: a polygon of ${across ** 2} holes`, async ({ folder }) => {
    const square = (east: number, north: number, side: number) =>
      [0, 1, 2, 3, 0].map((i) => [2 + (east + side * +(i % 3 > 0)) * 1e-4, 48 + (north + side * +(i > 1)) * 1e-4]);
    const holes = Array.from({ length: across ** 2 }, (_, i) => square(i % across, Math.floor(i / across), 0.5));
    const geometry = { type: "Polygon", coordinates: [square(-1, -1, across + 2), ...holes] };
    const path = join(folder, "sieve.geojson");
    writeFileSync(path, JSON.stringify({ type: "Feature", properties: { height: 10 }, geometry }));
    const server = await serve(["--buildings", path]);
    const startMs = performance.now();
    const { status } = await fetch(`${server.url}tiles/buildings/12/2070/1423`);
    expect(status).toBe(200);
    console.log(`its tile, with the roof's triangles: ${(performance.now() - startMs).toFixed(0)} ms`);
    await server.stop();
  });
}

test("start: the hierarchy of a million triangles", () => {
  const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
  const flags = ["test", "./scene/bvh", "-run", "^$", "-bench", "Million", "-benchtime", "3x"];
  // WebAssembly has room for only a few variables of the environment.
  const inNode = ["-exec", `env -i PATH=${process.env.PATH} ${goRoot}/lib/wasm/go_js_wasm_exec`];
  const wasm = { env: { ...process.env, GOOS: "js", GOARCH: "wasm" } };
  const milliseconds = (report: Buffer) => (Number(String(report).match(/(\d+) ns\/op/)[1]) / 1e6).toFixed(0);
  console.log(`native: ${milliseconds(execFileSync("go", flags))} ms`);
  console.log(`WebAssembly: ${milliseconds(execFileSync("go", [...flags, ...inNode], wasm))} ms`);
});
