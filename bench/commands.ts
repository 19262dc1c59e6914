import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Each program gets this many threads. */
export const cores = 2;

export const year = "--date 2026-01-01 --to 2026-12-31";

export const isInstalled = (program: string) => spawnSync(program, ["--version"]).status === 0;

/** Runs a script, and returns what it prints. */
export function run(folder: string, script: string) {
  const { status, stdout, stderr } = spawnSync("bash", ["-ec", script], { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

export function inTemporaryFolder(work: (folder: string) => void) {
  const folder = mkdtempSync(join(tmpdir(), "gnomon-bench-"));
  try {
    work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Puts a command under bash's own timer, which counts the CPU time of all its threads. */
export const timed = (name: string, command: string) =>
  `TIMEFORMAT='%R %U %S'; { time ${command} >log 2>&1; } 2>${name}.time`;

export interface Times {
  wallS: number;
  cpuS: number;
}

/** Reads what a timed command took. */
export function timesOf(folder: string, name: string): Times {
  const [wallS, userS, systemS] = readFileSync(join(folder, `${name}.time`), "utf8")
    .split(" ")
    .map(Number);
  return { wallS, cpuS: userS + systemS };
}

/** Times `gnomon hours`, which writes own.tif. */
export function timeHours(folder: string, flags: string, gnomon = "bin/gnomon") {
  run(folder, timed("own", `env GOMAXPROCS=${cores} "${resolve(gnomon)}" hours ${flags} own.tif`));
  return timesOf(folder, "own");
}

export function printRatios(ours: Times, peer: string, theirs: Times) {
  for (const clock of ["wallS", "cpuS"] as const) {
    const ratio = theirs[clock] / ours[clock];
    console.log(`${clock}: ${ours[clock].toFixed(1)}, ${peer} ${theirs[clock].toFixed(1)}, ratio ${ratio.toFixed(1)}`);
  }
}

/** Prints how far a sample of the cells that `gnomon hours` makes with some flags is from exact rays. */
export const printError = (flags: string) => console.log(run(".", `go run ./bench/exact ${flags}`).trim());
