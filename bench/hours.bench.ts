import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "@playwright/test";

// These need GRASS and GDAL. GNOMON_TERRAIN may name a z/x/y folder of Terrarium PNGs.

const terrain = resolve(process.env.GNOMON_TERRAIN ?? "internal/demo/data/langtang");
const [tilesAcross, side, cores] = [4, 1024, 2];

function run(folder: string, script: string) {
  const { status, stdout, stderr } = spawnSync("bash", ["-ec", script], { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Runs a command under bash's own timer, which counts the CPU time of all its threads. */
const timed = (name: string, command: string) => `TIMEFORMAT='%R %U %S'; { time ${command} 2>log; } 2>${name}.time`;

/** The square of tiles in the middle of the deepest zoom. */
function middle() {
  const numbers = (...path: string[]) =>
    readdirSync(join(terrain, ...path))
      .map((name) => Number.parseInt(name, 10))
      .filter(Number.isInteger);
  const first = (all: number[]) => Math.min(...all) + Math.floor((all.length - tilesAcross) / 2);
  const zoom = Math.max(...numbers());
  const x = first(numbers(`${zoom}`));
  const y = first(numbers(`${zoom}`, `${x}`));
  const lon = (tile: number) => (360 * tile) / 2 ** zoom - 180;
  const lat = (tile: number) => (Math.atan(Math.sinh(Math.PI * (1 - (2 * tile) / 2 ** zoom))) * 180) / Math.PI;
  const bbox = [lon(x), lat(y + tilesAcross), lon(x + tilesAcross), lat(y)].join();
  return { zoom, x, y, bbox, lat: lat(y + tilesAcross / 2) };
}

/** r.sun needs true metres, so it gets the very same cells in a Mercator whose scale is true at their middle. */
function mosaic({ zoom, x, y, lat }: ReturnType<typeof middle>) {
  const mapM = 2 * Math.PI * 6378137 * Math.cos((lat * Math.PI) / 180);
  const tileM = mapM / 2 ** zoom;
  const source = (band: number, i: number) => {
    const [east, south] = [i % tilesAcross, Math.floor(i / tilesAcross)];
    return `<SimpleSource><SourceFilename>${terrain}/${zoom}/${x + east}/${y + south}.png</SourceFilename><SourceBand>${band}</SourceBand>
      <SrcRect xOff="0" yOff="0" xSize="256" ySize="256"/><DstRect xOff="${256 * east}" yOff="${256 * south}" xSize="256" ySize="256"/></SimpleSource>`;
  };
  const band = (n: number) =>
    `<VRTRasterBand dataType="Byte" band="${n}">${Array.from({ length: tilesAcross ** 2 }, (_, i) => source(n, i)).join("")}</VRTRasterBand>`;
  const vrt = `<VRTDataset rasterXSize="${side}" rasterYSize="${side}"><SRS>+proj=merc +R=6378137 +lat_ts=${lat} +units=m</SRS>
    <GeoTransform>${[x * tileM - mapM / 2, tileM / 256, 0, mapM / 2 - y * tileM, 0, -tileM / 256].join()}</GeoTransform>
    ${[1, 2, 3].map(band).join("")}</VRTDataset>`;
  return { vrt, cellM: tileM / 256 };
}

for (const [date, day] of [
  ["2026-03-20", 79],
  ["2026-06-21", 172],
  ["2026-12-21", 355],
]) {
  test(`hours: ${date} beside GRASS r.sun`, () => {
    test.skip(spawnSync("grass", ["--version"]).status !== 0, "GRASS is not installed");
    const [folder, tiles] = [mkdtempSync(join(tmpdir(), "gnomon-bench-")), middle()];
    const { vrt, cellM } = mosaic(tiles);
    writeFileSync(join(folder, "tiles.vrt"), vrt);
    writeFileSync(
      join(folder, "peer.sh"),
      `r.in.gdal input=tiles.vrt output=rgb -k; g.region raster=rgb.1
      r.mapcalc "ground = 256.0 * rgb.1 + rgb.2 + rgb.3 / 256.0 - 32768"
      r.slope.aspect -e elevation=ground slope=slope aspect=aspect
      ${timed("peer", `r.sun elevation=ground slope=slope aspect=aspect day=${day} step=0.25 nprocs=${cores} insol_time=hours`)}
      r.out.bin -f input=hours output=peer.bin null=0`,
    );
    const own = `env GOMAXPROCS=${cores} ${resolve("bin/gnomon")} hours --terrain "${terrain}" --bbox ${tiles.bbox} --cell ${cellM} --date ${date} --step 15 own.tif`;
    run(folder, "grass -c tiles.vrt location --exec bash -e peer.sh");
    run(folder, `${timed("own", own)}; gdal_translate -q -of ENVI own.tif own.bin`);

    const [ours, theirs] = ["own", "peer"].map((name) => {
      const [wallS, userS, systemS] = readFileSync(join(folder, `${name}.time`), "utf8")
        .split(" ")
        .map(Number);
      return {
        wallS,
        cpuS: userS + systemS,
        hours: new Float32Array(new Uint8Array(readFileSync(join(folder, `${name}.bin`))).buffer),
      };
    });
    for (const clock of ["wallS", "cpuS"] as const) {
      console.log(
        `${clock}: ${ours[clock].toFixed(1)}, r.sun ${theirs[clock].toFixed(1)}, ratio ${(theirs[clock] / ours[clock]).toFixed(1)}`,
      );
    }
    // r.sun sees no ground outside its region, which matters less in the middle.
    for (const margin of [0, side / 4]) {
      const inside = (at: number) => at >= margin && at < side - margin;
      const minutes = ours.hours
        .map((hours, i) => 60 * (hours - theirs.hours[i]))
        .filter((_, i) => inside(i % side) && inside(i / side));
      const mean = (values: Float32Array) => (values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(1);
      console.log(
        `${margin} cells in: ${mean(minutes)} minutes more than r.sun, and ${mean(minutes.map(Math.abs))} either way`,
      );
    }
    rmSync(folder, { recursive: true });
  });
}
