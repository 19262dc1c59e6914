import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { serve } from "../e2e/support/server.ts";
import { test } from "../e2e/support/test.ts";
import { openPeer } from "./peer.ts";
import { frameMs, median, queryOf, SCENES, stubWebGpu } from "./scenes.ts";

for (const scene of SCENES) {
  test(`frame time beside CesiumJS: ${scene.name}`, async ({ globe, demo, page, context }, testInfo) => {
    await globe.open(demo, queryOf(scene.state));
    await globe.settle();
    const ownMs = await frameMs(page, "gnomon", scene.state);
    const { draws, triangles, passMs } = await globe.stats();
    console.log(passMs);
    await page.close();

    const peerPage = await context.newPage();
    await openPeer(peerPage, scene);
    const peerMs = await frameMs(peerPage, "peer", scene.state);
    await peerPage.screenshot({ path: testInfo.outputPath("peer.png") });
    console.log(
      `${ownMs.toFixed(0)} ms (${draws} draws, ${triangles} triangles), CesiumJS ${peerMs.toFixed(0)} ms: ${(peerMs / ownMs).toFixed(1)} times`,
    );
  });

  test(`time on the main thread: ${scene.name}`, async ({ globe, demo, page }) => {
    await globe.open(demo, queryOf(scene.state));
    await globe.settle();
    // The page's clock is coarse, so each time is the mean of a batch.
    const drawMs = (batches, frames) =>
      page.evaluate(
        async ([{ camera, sun }, batches, frames]) => {
          const means = [];
          while (means.length < batches) {
            let sumMs = 0;
            for (let step = 0; step < frames; step++) {
              gnomon.set({
                camera: { heading: camera.heading + step / 100 },
                sun: { azimuth: sun.azimuth + step / 100 },
              });
              const start = performance.now();
              gnomon.draw();
              sumMs += performance.now() - start;
            }
            await gnomon.idle();
            means.push(sumMs / frames);
          }
          return means;
        },
        [scene.state, batches, frames],
      );
    const wholeMs = median(await drawMs(15, 1));
    await page.evaluate(
      stubWebGpu,
      "set.*|draw.*|end|finish|submit|writeBuffer|beginRenderPass|beginComputePass|dispatchWorkgroups|resolveQuerySet|copyBufferToBuffer|createCommandEncoder|getCurrentTexture",
    );
    console.log(
      `Go ${median(await drawMs(15, 50)).toFixed(2)} ms; a lone frame with the browser's WebGPU calls ${wholeMs.toFixed(1)} ms`,
    );
  });
}

test("ten times the buildings, most of them out of view", async ({ globe }) => {
  const { features } = JSON.parse(gunzipSync(readFileSync("internal/demo/data/haight.geojson.gz")));
  const { state } = SCENES.find(({ name }) => name === "roofs");
  const folder = mkdtempSync(join(tmpdir(), "gnomon-bench-"));
  // The view looks south-west. The copies lie beside it and behind it, on the sun's side too.
  const shifts = [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 1],
    [1, -1],
    [-1, 1],
    [2, 0],
    [0, 2],
    [2, 1],
    [1, 2],
  ];
  for (const copies of [1, 10]) {
    const shifted = shifts.slice(0, copies).flatMap(([east, north]) =>
      features.map((feature) => {
        const coordinates = feature.geometry.coordinates.map((rings) =>
          rings.map((ring) => ring.map(([lon, lat]) => [lon + 0.033 * east, lat + 0.026 * north])),
        );
        return { ...feature, geometry: { type: "MultiPolygon", coordinates } };
      }),
    );
    const file = join(folder, "city.geojson");
    writeFileSync(file, JSON.stringify({ type: "FeatureCollection", features: shifted }));
    const server = await serve(["--terrain", "internal/demo/data/haight", "--buildings", file]);
    await globe.open(server.url, queryOf(state));
    await globe.settle();
    console.log(`${shifted.length} buildings: ${(await frameMs(globe.page, "gnomon", state)).toFixed(0)} ms`);
    server.stop();
  }
  rmSync(folder, { recursive: true });
});
