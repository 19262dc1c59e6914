import { execFileSync } from "node:child_process";
import { Picture } from "./picture.ts";

/** The mask by the float64 ray caster. */
export function rayTrace(camera, sun, { width, height }, ...flags) {
  const options = [`--camera=${camera}`, `--sun=${sun}`, `--size=${width},${height}`, ...flags];
  return new Picture(execFileSync("go", ["run", "./e2e/oracle", ...options]));
}
