// The test yard: ground and buildings of known shape, most of them far out at sea.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { beside, offset, radians } from "./geometry.ts";

/** A ridge 2,000 m high runs east and west, 10 km north of here. */
export const RIDGE_FOOT = { lon: -30, lat: 10 };
/** Level at 300 m for over 100 km, from sources of three zooms. */
export const PLAIN = { lon: -130, lat: -30, height: 300 };
/** 10 m square and 20 m high. */
export const BOX = { lon: -40, lat: 30 };
/** 60 m square and 300 m high. */
export const TOWER = { lon: 179.995, lat: -40 };
/** Each has a mast, 20 m square and 100 m high, on level ground at 50 m. */
export const OSLO = { lon: 10.75, lat: 59.91, height: 50 };
export const CAPE_TOWN = { lon: 18.42, lat: -33.92, height: 50 };
/** A building 40 m square and 10 m high around a 20 m court; 100 m east, a slab from 20 to 30 m up. */
export const COURT = { lon: -40, lat: 31 };

function writeTerrain(folder, centre, zoom, reach, heightM) {
  const count = 2 ** zoom;
  const middleX = Math.floor((centre.lon / 360 + 0.5) * count);
  const middleY = Math.floor((0.5 - Math.asinh(Math.tan(radians(centre.lat))) / (2 * Math.PI)) * count);
  for (let x = middleX - reach; x <= middleX + reach; x++) {
    mkdirSync(join(folder, `${zoom}/${x}`), { recursive: true });
    for (let y = middleY - reach; y <= middleY + reach; y++) {
      const tile = new PNG({ width: 256, height: 256 });
      for (let row = 0; row < 256; row++) {
        const lat = Math.atan(Math.sinh(Math.PI * (1 - (2 * (y + (row + 0.5) / 256)) / count))) / radians(1);
        const steps = Math.round((heightM(offset(centre, { lon: centre.lon, lat })[1]) + 32768) * 256);
        for (let column = 0; column < 256; column++)
          tile.data.writeUInt32BE(steps * 256 + 255, 4 * (row * 256 + column));
      }
      writeFileSync(join(folder, `${zoom}/${x}/${y}.png`), PNG.sync.write(tile));
    }
  }
  return ["--terrain", folder];
}

function square(centre, sideM) {
  return [45, 135, 225, 315, 45].map((angle) => {
    const reachM = sideM / Math.SQRT2;
    const { lon, lat } = beside(centre, reachM * Math.cos(radians(angle)), reachM * Math.sin(radians(angle)));
    return [lon, lat];
  });
}

/** Writes the yard into a folder and returns the flags that serve it. */
export function writeYard(folder) {
  const building = (properties, ...coordinates) => ({
    type: "Feature",
    properties,
    geometry: { type: "Polygon", coordinates },
  });
  const features = [
    building({ height: 20 }, square(BOX, 10)),
    building({ height: 300 }, square(TOWER, 60)),
    building({ height: 100 }, square(OSLO, 20)),
    building({ height: 100 }, square(CAPE_TOWN, 20)),
    building({ height: 10 }, square(COURT, 40), square(COURT, 20)),
    building({ height: 30, min_height: 20 }, square(beside(COURT, 100, 0), 10)),
  ];
  const buildings = join(folder, "buildings.geojson");
  writeFileSync(buildings, JSON.stringify({ type: "FeatureCollection", features }));
  const ridge = (northM) => Math.max(0, Math.min(2000, 2100 - Math.abs(northM - 10_000)));
  return [
    ...writeTerrain(join(folder, "ridge"), RIDGE_FOOT, 11, 1, ridge),
    ...[8, 12, 15].flatMap((zoom) => writeTerrain(join(folder, `plain${zoom}`), PLAIN, zoom, 1, () => PLAIN.height)),
    ...writeTerrain(join(folder, "oslo"), OSLO, 10, 1, () => OSLO.height),
    ...writeTerrain(join(folder, "cape"), CAPE_TOWN, 10, 1, () => CAPE_TOWN.height),
    "--buildings",
    buildings,
  ];
}
