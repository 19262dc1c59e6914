// Stands in, on loopback, for the services of --online, with the habits that their documents describe.

import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";

/** The services' Earth is level at this height, but 20 m higher in the one region that goes past zoom 12. */
export const GROUND_M = 300;
const REGION_ZOOM = 13;

const tileOf = ({ lon, lat }, zoom) => [
  Math.floor((lon / 360 + 0.5) * 2 ** zoom),
  Math.floor((0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI)) * 2 ** zoom),
];

function middleOfTile(near) {
  const [x, y] = tileOf(near, 14).map((index) => (index + 0.5) / 2 ** 14);
  return { lon: 360 * x - 180, lat: (Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI };
}

/** Each has a building about 40 m square and 50 m high. The first is in the region. */
export const TOWNS = [10, 11, 12].map((lon, index) => ({
  ...middleOfTile({ lon, lat: 47 }),
  height: GROUND_M + (index ? 0 : 20),
}));

function level(heightM) {
  const tile = new PNG({ width: 512, height: 512 });
  for (let at = 0; at < tile.data.length; at += 4) tile.data.writeUInt32BE((heightM + 32768) * 65536 + 255, at);
  return PNG.sync.write(tile);
}

const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
const field = (number, bytes) => [8 * number + 2, ...varint(bytes.length), ...bytes];

/** A layer of one square in the middle of the tile, whose side is in 4,096ths of the tile's. */
function squareLayer(name, side, heightM) {
  const zigzag = (value) => (value < 0 ? -2 * value - 1 : 2 * value);
  const geometry = [
    9,
    ...[2048 - side / 2, 2048 - side / 2].map(zigzag),
    26,
    ...[side, 0, 0, side, -side, 0].map(zigzag),
    15,
  ];
  const feature = [...field(2, [0, 0]), 24, 3, ...field(4, geometry.flatMap(varint))];
  const text = (words) => [...Buffer.from(words)];
  return field(3, [
    120,
    2,
    ...field(1, text(name)),
    ...field(2, feature),
    ...field(3, text("render_height")),
    ...field(4, [32, heightM]),
    40,
    ...varint(4096),
  ]);
}

const [WORLD_TILE, REGION_TILE] = [level(GROUND_M), level(GROUND_M + 20)];
const TOWN_TILE = gzipSync(Buffer.from([...squareLayer("water", 600, 0), ...squareLayer("building", 98, 50)]));

export const FAULTS = {
  500: (_, response) => response.writeHead(500).end("oops"),
  429: (_, response) => response.writeHead(429, { "Retry-After": "1" }).end(),
  truncated: (body, response) =>
    response.writeHead(200, { "Content-Length": body.length }).write(body.subarray(0, 30), () => response.destroy()),
  "truncated with no length": (body, response) => response.writeHead(200).end(body.subarray(0, 30)),
  slow: (body, response) => setTimeout(() => response.end(body), 2000),
};

export class Services {
  requests = [];
  /** May return a member of FAULTS for a request that would have had a body. */
  fault = () => undefined;
  server = createServer((request, response) => this.answer(request, response));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    const addresses = {
      terrain: "terrain/{z}/{x}/{y}.webp?key=SECRET#maxzoom=17",
      vectors: "planet?key=SECRET",
      search: "api?key=SECRET",
    };
    this.flags = [
      "--online",
      ...Object.entries(addresses).flatMap(([name, path]) => [`--online-${name}`, `${this.url}/${path}`]),
    ];
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  answer(request, response) {
    this.requests.push({ url: request.url, agent: request.headers["user-agent"] });
    const body = this.bodyOf(new URL(request.url, this.url));
    const fault = body?.length && this.fault(request.url);
    if (fault) fault(body, response);
    else response.writeHead(body ? 200 : 404, body === TOWN_TILE ? { "Content-Encoding": "gzip" } : {}).end(body);
  }

  bodyOf({ pathname, searchParams }) {
    const [zoom, x, y] = pathname
      .split("/")
      .slice(-3)
      .map((part) => Number.parseInt(part, 10));
    const holds = (town, reach = 0) =>
      tileOf(town, zoom).every((index, axis) => Math.abs(index - [x, y][axis]) <= reach);
    if (pathname.startsWith("/terrain/")) {
      if (zoom < REGION_ZOOM) return WORLD_TILE;
      return zoom === REGION_ZOOM && holds(TOWNS[0], 1) ? REGION_TILE : undefined;
    }
    if (pathname.startsWith("/planet/week_1/"))
      return zoom === 14 && TOWNS.some((town) => holds(town)) ? TOWN_TILE : Buffer.alloc(0);
    const json = (value) => Buffer.from(JSON.stringify(value));
    if (pathname === "/planet")
      return json({ tiles: [`${this.url}/planet/week_1/{z}/{x}/{y}.pbf?key=SECRET`], maxzoom: 14 });
    const place = {
      geometry: { coordinates: [TOWNS[1].lon, TOWNS[1].lat] },
      properties: { name: "<b>Au</b>", country: "Österreich" },
    };
    return json({ features: searchParams.get("q") === "au & co" ? [place] : [] });
  }
}
