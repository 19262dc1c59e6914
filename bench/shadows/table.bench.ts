import { readFileSync, writeFileSync } from "node:fs";
import { rayTrace } from "../../e2e/support/oracle.ts";
import { test } from "../../e2e/support/test.ts";
import { frameMs, queryOf, SCENES } from "../scenes.ts";

const DOC = "docs/shadows.md";
const VIEWS = ["street", "roofs", "ridges"].map((name) => SCENES.find((scene) => scene.name === name));
/** A mask that takes longer than this is its own timing. */
const SLOW_MS = 10_000;
const ROWS = [
  ...["csm", "single", "psm", "lispsm", "logpsm", "sdsm", "volumes", "raytraced"].map((technique) => ({ technique })),
  { ground: "mesh" },
  { technique: "raytraced", soft: true },
  ...["hard", "linear", "pcf4", "pcss"].map((filter) => ({ filter })),
  ...["mipmap", "gaussian", "sat"].map((prefilter) => ({ filter: "vsm", prefilter })),
  { faces: "front" },
  { depthBits: 16 },
  { fit: false },
];

test.use({ viewport: { width: 640, height: 360 } });

test("the table of error, frame time and memory", async ({ globe, demo, page }) => {
  const results = ROWS.map(() => ({ wrong: [], times: [], bytes: 0 }));
  for (const { state } of VIEWS) {
    const truth = rayTrace(Object.values(state.camera), Object.values(state.sun), page.viewportSize());
    await globe.open(demo, queryOf(state));
    for (const [index, shadows] of ROWS.entries()) {
      const result = results[index];
      result.wrong.push((await globe.withShadows(shadows, { ...state, view: "mask" })).wrongPercent(truth));
      const { shadowBytes, gpuMs } = await globe.stats();
      result.bytes = Math.max(result.bytes, shadowBytes);
      result.times.push(gpuMs > SLOW_MS ? gpuMs : await frameMs(page, "gnomon", { ...state, view: "shaded" }));
      console.log(JSON.stringify([shadows, result]));
    }
  }

  const line = (cells) => `| ${cells.join(" | ")} |`;
  const heads = ["setting", ...["wrong", "ms"].flatMap((unit) => VIEWS.map(({ name }) => `${name}, ${unit}`)), "MB"];
  const rows = results.map(({ wrong, times, bytes }, index) => [
    `\`${String(new URLSearchParams(ROWS[index])).replaceAll("&", " ")}\``,
    ...wrong.map((percent) => `${percent.toFixed(2)}%`),
    ...times.map((ms) => Math.round(ms).toLocaleString("en")),
    Math.round(bytes / 2 ** 20),
  ]);
  const table = [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
  console.log(table);
  writeFileSync(DOC, readFileSync(DOC, "utf8").replace(/(<!-- table -->\n).*(<!-- end -->)/s, `$1${table}\n$2`));
});
