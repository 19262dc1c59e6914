import { execFileSync } from "node:child_process";
import { Picture } from "./support/picture.ts";
import { expect, test } from "./support/test.ts";

test.use({ viewport: { width: 480, height: 270 } });

for (const [name, camera, sun] of [
  ["a valley at dawn", "85.335,28.135,4700,62,-12", "95,14"],
  ["mountains from above", "85.47,28.11,22000,0,-90", "250,12"],
  ["roofs", "-122.4415,37.7722,230,228,-20", "130,18"],
  ["a street", "-122.4469,37.76998,84.4,261,0", "170,35"],
]) {
  test(`the mask of ${name} is within 0.3% of the ray trace`, async ({ globe, demo }) => {
    const truth = new Picture(
      execFileSync("go", ["run", "./e2e/oracle", `--camera=${camera}`, `--sun=${sun}`, "--size=480,270"]),
    );
    await globe.open(demo, `ui=0&view=mask&camera=${camera}&sun=${sun}`);
    const mask = await globe.picture();

    // A pixel is wrong when neither it nor a neighbour has its value in the ray trace.
    const judged = (x, y) => x > 0 && y > 0 && x < 479 && y < 269 && truth.kind(x, y) !== "sky";
    const matched = (x, y) =>
      [-1, 0, 1].some((down) => [-1, 0, 1].some((across) => truth.kind(x + across, y + down) === mask.kind(x, y)));
    const total = truth.count(judged);
    expect(truth.count((x, y) => truth.kind(x, y) === "shaded") / total).toBeGreaterThan(0.1);
    expect(truth.count((x, y) => truth.kind(x, y) === "lit") / total).toBeGreaterThan(0.1);
    const wrongPercent = (100 * mask.count((x, y) => judged(x, y) && !matched(x, y))) / total;
    console.log(`${wrongPercent.toFixed(2)}% wrong`);
    expect(wrongPercent).toBeLessThan(0.3);
  });
}
