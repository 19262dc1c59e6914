import { spawnSync } from "node:child_process";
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

test("a bad flag or file gets one line that names it, and a failing status", ({ demo }) => {
  for (const [named, ...args] of [
    ["--colour", "serve", "--colour"],
    ["--listen", "serve", "--listen", new URL(demo).host],
    ["--terrain nowhere", "serve", "--terrain", "nowhere"],
    ["--terrain docs", "serve", "--terrain", "docs"],
    ["--buildings go.mod", "serve", "--buildings", "go.mod"],
    ["--at", "sun", "--at", "37.7,-122.4"],
    ["--time", "sun", "--at", "0,0", "--time", "noon"],
  ]) {
    const { status, stdout, stderr } = gnomon(...args);
    expect({ status, stdout, lines: stderr.trim().split("\n") }).toEqual({
      status: 1,
      stdout: "",
      lines: [expect.stringContaining(named)],
    });
  }
});
