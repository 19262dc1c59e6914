import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/test.ts";

const gnomon = (...args) => spawnSync("bin/gnomon", args, { encoding: "utf8", timeout: 30_000 });
const sun = (...args) => JSON.parse(gnomon("sun", "--json", ...args).stdout);

test("gnomon sun gives the sun of NREL's worked example", () => {
  expect(sun("--at", "-105.1786,39.742476", "--time", "2003-10-17T12:30:30-07:00")).toMatchObject({
    ground: expect.any(Number),
    azimuth: expect.closeTo(194.3402, 2),
    elevation: expect.closeTo(39.872, 2),
    apparentElevation: expect.closeTo(39.8884, 2),
    sunlit: true,
  });
});

test("gnomon sun finds a gorge in shade at dawn, and sun far above it", () => {
  const dawn = ["--at", "85.38,28.155", "--time", "2026-11-05T07:00:00+05:45"];
  expect(sun(...dawn)).toMatchObject({ elevation: expect.closeTo(8, -0.5), sunlit: false });
  expect(sun(...dawn, "--above", "5000").sunlit).toBe(true);
});

test("gnomon sun and GET /sun give one day, on the place's clocks", async ({ demo }) => {
  const [at, time] = ["85.38,28.155", "2026-11-05T01:15:00Z"];
  const report = sun("--at", at, "--time", time);
  expect(report).toMatchObject({ date: "2026-11-05", zone: "Asia/Kathmandu", time: "2026-11-05T07:00:00+05:45" });
  const hours = report.spells.map(({ from, to }) => (Date.parse(to) - Date.parse(from)) / 3.6e6);
  expect(hours.reduce((sum, each) => sum + each)).toBeCloseTo(report.sunHours);
  expect(await (await fetch(`${demo}sun?at=${at}&time=${time}`)).json()).toEqual(report);
  expect(gnomon("sun", "--at", at, "--time", time, "--year", "--csv").stdout.trim().split("\n")).toHaveLength(366);
  expect(gnomon("sun", "--at", "30,60").stdout).toContain("only the coarse globe");
});

test("the position that gnomon sun prints gives the same answer again", () => {
  const day = ["--time", "2026-12-21T20:00:00Z"];
  const text = gnomon("sun", "--at", "-122.446912345678,37.770198765432", ...day).stdout;
  const [, at, height] = /point +(\S+) at a height of (\S+) m/.exec(text);
  expect(gnomon("sun", "--at", at, "--height", height, ...day).stdout).toBe(text);
});

test("GDAL finds the hours that gnomon hours writes where gnomon sun does", () => {
  const folder = test.info().outputPath();
  const file = join(folder, "hours.tif");
  mkdirSync(folder, { recursive: true });
  const flags = ["--bbox", "-122.448,37.7695,-122.446,37.7705", "--date", "2026-12-21", "--step", "1", "--cell", "4"];
  expect(gnomon("hours", ...flags, file).status).toBe(0);
  const gdal = (program, input, ...args) => spawnSync(program, args, { input, encoding: "utf8" }).stdout.trim();
  const centres = gdal("gdaltransform", "3.5 4.5\n20.5 14.5\n40.5 25.5\n", "-t_srs", "EPSG:4326", "-output_xy", file);
  expect(centres.split("\n")).toHaveLength(3);
  for (const [lon, lat] of centres.split("\n").map((line) => line.split(" "))) {
    const written = Number(gdal("gdallocationinfo", "", "-valonly", "-wgs84", file, lon, lat));
    expect(written).toBeCloseTo(sun("--at", `${lon},${lat}`, "--date", "2026-12-21").sunHours, 1);
  }

  const maxHours = () => Number(/Computed Min\/Max=.*,(.*)/.exec(gdal("gdalinfo", "", "-mm", file))[1]);
  const noon = [...flags, "--start", "12:00", "--end", "12:30"];
  expect(gnomon("hours", ...noon, "--min-spell", "30", file).status).toBe(0);
  expect(maxHours()).toBe(0.5);
  expect(gnomon("hours", ...noon, "--min-spell", "31", file).status).toBe(0);
  expect(maxHours()).toBe(0);

  // It replaces its own result, but no other file, and a failure leaves nothing behind.
  expect(gnomon("hours", ...flags, "--step", "60", file).status).toBe(0);
  writeFileSync(file, "a survey");
  expect(gnomon("hours", ...flags, file).stderr).toContain("is not an earlier result");
  expect(readFileSync(file, "utf8")).toBe("a survey");
  const huge = ["--bbox", "0,0,9,9", "--date", "2026-12-21", "--cell", "1", join(folder, "huge.tif")];
  expect(gnomon("hours", ...huge).stderr).toContain("the limit is");
  expect(readdirSync(folder)).toEqual(["hours.tif"]);
});

test("a bad flag or file gets one line that names it, and a failing status", ({ demo }) => {
  for (const [named, ...args] of [
    ["--colour", "serve", "--colour"],
    ["--listen", "serve", "--listen", new URL(demo).host],
    ["--terrain nowhere", "serve", "--terrain", "nowhere"],
    ["--terrain docs", "serve", "--terrain", "docs"],
    ["--buildings go.mod", "serve", "--buildings", "go.mod"],
    ["--at", "sun", "--at", "37.7,-122.4"],
    ["--time", "sun", "--at", "0,0", "--time", "noon"],
    ["--date", "sun", "--at", "0,0", "--date", "21.6.2026"],
    ["--to", "hours", "--bbox", "0,0,1,1", "--date", "2026-06-21", "--to", "2026-06-20", "out.tif"],
    ["--min-spell", "hours", "--bbox", "0,0,1,1", "--date", "2026-06-21", "--min-spell", "2.5", "out.tif"],
    ["--bbox", "hours", "--bbox", "1,0,0,1", "--date", "2026-06-21", "out.tif"],
  ]) {
    const { status, stdout, stderr } = gnomon(...args);
    expect({ status, stdout, lines: stderr.trim().split("\n") }).toEqual({
      status: 1,
      stdout: "",
      lines: [expect.stringContaining(named)],
    });
  }
});
