import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "../e2e/support/test.ts";

/** Gives each test an empty folder. */
export const test = base.extend({
  folder: async ({ playwright: _ }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "gnomon-bench-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

/** Writes a square of L-shaped footprints, north and east of 2° E, 48° N, and returns the file's path. */
export function writeCity(folder: string, count: number) {
  const [path, side] = [join(folder, "city.geojson"), Math.ceil(Math.sqrt(count))];
  const file = openSync(path, "w");
  writeSync(file, '{"type":"FeatureCollection","features":[');
  for (let i = 0; i < count; i++) {
    const [lon, lat] = [2 + (i % side) * 3e-4, 48 + Math.floor(i / side) * 2e-4];
    const ring = [
      [0, 0],
      [2, 0],
      [2, 0.6],
      [1, 0.6],
      [1, 1.3],
      [0, 1.3],
      [0, 0],
    ].map(([x, y]) => [lon + x * 1e-4, lat + y * 1e-4].map((value) => +value.toFixed(7)));
    const feature = {
      type: "Feature",
      properties: { id: i, building: "yes", height: 5 + (i % 23) },
      geometry: { type: "Polygon", coordinates: [ring] },
    };
    writeSync(file, `${i ? "," : ""}${JSON.stringify(feature)}\n`);
  }
  writeSync(file, "]}");
  closeSync(file);
  return path;
}

/** Writes 10 km square of hills around 10.38° E, 46.99° N as a GeoTIFF, and returns its path. */
export function writeRaster(folder: string, cellsAcross: number) {
  const hills = Array.from({ length: 500 * 500 }, (_, i) =>
    (900 + 300 * Math.sin((i % 500) / 9) * Math.cos(i / 7000) + ((i * i) % 17)).toFixed(1),
  );
  writeFileSync(
    join(folder, "small.asc"),
    `ncols 500\nnrows 500\nxllcorner 600000\nyllcorner 5200000\ncellsize 20\n${hills.join(" ")}`,
  );
  const [small, large] = ["small.asc", "large.tif"].map((name) => join(folder, name));
  execFileSync("gdal_translate", [
    "-q",
    "-a_srs",
    "EPSG:32632",
    "-outsize",
    `${cellsAcross}`,
    `${cellsAcross}`,
    "-r",
    "cubic",
    small,
    large,
  ]);
  return large;
}
