import { serve } from "../e2e/support/server.ts";
import { Globe, test } from "../e2e/support/test.ts";
import { BEFORE, frameMs, median, queryOf, SCENES } from "./scenes.ts";

// Each of these times this build and an earlier one, in turn.

test.skip(!BEFORE, "GNOMON_BEFORE does not name an earlier build");

/** Measures a view in each build, with a new server and a new browser context. */
async function compare(browser, scene, measure) {
  const timesMs = [];
  for (const binary of [undefined, BEFORE]) {
    const server = await serve([], binary);
    const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
    const globe = new Globe(page);
    const startMs = performance.now();
    await globe.open(server.url, queryOf(scene.state));
    await globe.settle();
    timesMs.push(await measure(page, performance.now() - startMs));
    await page.close();
    await server.stop();
  }
  return timesMs;
}

function report([ownMs, beforeMs]) {
  console.log(`${ownMs.toFixed(0)} ms, before ${beforeMs.toFixed(0)} ms: ${(beforeMs / ownMs).toFixed(1)} times`);
}

for (const scene of SCENES) {
  for (const moving of ["sun", "camera"]) {
    test(`a frame with only the ${moving} moving: ${scene.name}`, async ({ browser }) => {
      report(await compare(browser, scene, (page) => frameMs(page, "gnomon", scene.state, [moving])));
    });
  }

  test(`loading: ${scene.name}`, async ({ browser }) => {
    const rounds = [];
    while (rounds.length < 3) rounds.push(await compare(browser, scene, (_, loadMs) => loadMs));
    report([0, 1].map((build) => median(rounds.map((round) => round[build]))));
  });
}
