import { resolve } from "node:path";
import { test } from "@playwright/test";
import { inTemporaryFolder, printError, printRatios, timeHours, year } from "./commands";
import { BEFORE } from "./scenes.ts";

// GNOMON_BEFORE names an earlier build of the command. GNOMON_CITY may name a z/x/y folder of the Haight's terrain,
// with its footprints beside it in FOLDER.geojson. The default is the demo's Haight.

const { GNOMON_CITY: city } = process.env;
const data = city ? `--terrain "${resolve(city)}" --buildings "${resolve(city)}.geojson"` : "";
const squareKilometre = `${data} --bbox=-122.4527,37.7655,-122.4413,37.7745 --cell 1`;

test("hours: a year over a square kilometre of city, beside an earlier build", () => {
  test.skip(!BEFORE, "GNOMON_BEFORE is not set");
  inTemporaryFolder((folder) => {
    // A year would take it hours. Its time grows with the instants, so three days at two steps give their cost.
    const [fineMin, coarseMin] = [10, 120];
    const dates = ["2026-03-20", "2026-06-21", "2026-12-21"];
    const scaled = { wallS: 0, cpuS: 0 };
    for (const date of dates) {
      const [fine, coarse] = [fineMin, coarseMin].map((step) =>
        timeHours(folder, `${squareKilometre} --date ${date} --step ${step}`, BEFORE),
      );
      const yearsPerDifference = 365 / 5 / (1 / fineMin - 1 / coarseMin) / dates.length;
      scaled.wallS += (fine.wallS - coarse.wallS) * yearsPerDifference;
      scaled.cpuS += (fine.cpuS - coarse.cpuS) * yearsPerDifference;
    }
    printRatios(timeHours(folder, `${squareKilometre} ${year}`), "before (scaled)", scaled);
  });
  printError(`${squareKilometre} ${year}`);
});
