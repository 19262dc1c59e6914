import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "@playwright/test";
import {
  cores,
  inTemporaryFolder,
  isInstalled,
  printError,
  printRatios,
  run,
  timed,
  timeHours,
  timesOf,
  year,
} from "./commands";

// These need GDAL, and GRASS or WhiteboxTools. GNOMON_TERRAIN may name a z/x/y folder of Terrarium PNGs.

const terrain = resolve(process.env.GNOMON_TERRAIN ?? "internal/demo/data/langtang");
const whitebox = process.env.WHITEBOX_TOOLS ?? "whitebox_tools";
const [tilesAcross, side] = [4, 1024];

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
  return { zoom, x, y, bbox, lon: lon(x + tilesAcross / 2), lat: lat(y + tilesAcross / 2) };
}

/**
 * Writes ground.tif, and returns the flags that give Gnomon the very same cells.
 * The peers need true metres, so it is in a Mercator whose scale is true at its middle.
 */
function writeGround(folder: string, { zoom, x, y, lat, bbox }: ReturnType<typeof middle>) {
  const mapM = 2 * Math.PI * 6378137 * Math.cos((lat * Math.PI) / 180);
  const tileM = mapM / 2 ** zoom;
  const source = (band: number, i: number) => {
    const [east, south] = [i % tilesAcross, Math.floor(i / tilesAcross)];
    return `<SimpleSource><SourceFilename>${terrain}/${zoom}/${x + east}/${y + south}.png</SourceFilename><SourceBand>${band}</SourceBand>
      <SrcRect xOff="0" yOff="0" xSize="256" ySize="256"/><DstRect xOff="${256 * east}" yOff="${256 * south}" xSize="256" ySize="256"/></SimpleSource>`;
  };
  const band = (n: number) =>
    `<VRTRasterBand dataType="Byte" band="${n}">${Array.from({ length: tilesAcross ** 2 }, (_, i) => source(n, i)).join("")}</VRTRasterBand>`;
  const dataset = (bands: string) =>
    `<VRTDataset rasterXSize="${side}" rasterYSize="${side}"><SRS>+proj=merc +R=6378137 +lat_ts=${lat} +units=m</SRS>
    <GeoTransform>${[x * tileM - mapM / 2, tileM / 256, 0, mapM / 2 - y * tileM, 0, -tileM / 256].join()}</GeoTransform>
    ${bands}</VRTDataset>`;
  const term = (ratio: number, i: number) =>
    `<ComplexSource><SourceFilename>tiles.vrt</SourceFilename><SourceBand>${i + 1}</SourceBand>
      <ScaleOffset>${i === 0 ? -32768 : 0}</ScaleOffset><ScaleRatio>${ratio}</ScaleRatio></ComplexSource>`;
  const heights = `<VRTRasterBand dataType="Float32" band="1" subClass="VRTDerivedRasterBand">
    <PixelFunctionType>sum</PixelFunctionType>${[256, 1, 1 / 256].map(term).join("")}</VRTRasterBand>`;
  writeFileSync(join(folder, "tiles.vrt"), dataset([1, 2, 3].map(band).join("")));
  writeFileSync(join(folder, "ground.vrt"), dataset(heights));
  run(folder, "gdal_translate -q ground.vrt ground.tif");
  return `--terrain "${terrain}" --bbox=${bbox} --cell ${tileM / 256}`;
}

test("hours: a year beside WhiteboxTools TimeInDaylight", () => {
  test.skip(!isInstalled(whitebox), "WhiteboxTools is not installed");
  inTemporaryFolder((folder) => {
    const tiles = middle();
    const flags = `${writeGround(folder, tiles)} ${year}`;
    // It would save --max_procs in its own settings, so it gets all cores.
    const place = `--lat=${tiles.lat} --long=${tiles.lon} --utc_offset=00:00`;
    const options = `--dem=ground.tif -o=peer.tif --az_fraction=10 --max_dist=40000 ${place}`;
    run(folder, `${timed("peer", `"${whitebox}" -r=TimeInDaylight --wd="${folder}" ${options}`)}; test -s peer.tif`);
    printRatios(timeHours(folder, flags), "WhiteboxTools", timesOf(folder, "peer"));
    printError(flags);
  });
});

for (const [date, day] of [
  ["2026-03-20", 79],
  ["2026-06-21", 172],
  ["2026-12-21", 355],
]) {
  test(`hours: ${date} beside GRASS r.sun`, () => {
    test.skip(!isInstalled("grass"), "GRASS is not installed");
    inTemporaryFolder((folder) => {
      const flags = `${writeGround(folder, middle())} --date ${date} --step 15`;
      writeFileSync(
        join(folder, "peer.sh"),
        `r.in.gdal input=ground.tif output=ground; g.region raster=ground
        r.slope.aspect -e elevation=ground slope=slope aspect=aspect
        ${timed("peer", `r.sun elevation=ground slope=slope aspect=aspect day=${day} step=0.25 nprocs=${cores} insol_time=hours`)}
        r.out.bin -f input=hours output=peer.bin null=0`,
      );
      run(folder, "grass -c ground.tif location --exec bash -e peer.sh");
      printRatios(timeHours(folder, flags), "r.sun", timesOf(folder, "peer"));
      run(folder, "gdal_translate -q -of ENVI own.tif own.bin");
      printDifferences(folder);
      printError(`${flags} --samples 2000`);
    });
  });
}

function printDifferences(folder: string) {
  const [ours, theirs] = ["own.bin", "peer.bin"].map(
    (name) => new Float32Array(new Uint8Array(readFileSync(join(folder, name))).buffer),
  );
  // r.sun sees no ground outside its region, which matters less in the middle.
  for (const margin of [0, side / 4]) {
    const inside = (at: number) => at >= margin && at < side - margin;
    const minutes = ours
      .map((hours, i) => 60 * (hours - theirs[i]))
      .filter((_, i) => inside(i % side) && inside(i / side));
    const mean = (values: Float32Array) => (values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(1);
    console.log(
      `${margin} cells in: ${mean(minutes)} minutes more than r.sun, and ${mean(minutes.map(Math.abs))} either way`,
    );
  }
}
