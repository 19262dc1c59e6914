// A place to design on, and the files that people drop on it.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { PNG } from "pngjs";
import { beside, lookingAt } from "./geometry.ts";
import { plainSheet } from "./gltf.ts";
import { cameraQuery } from "./person.ts";

/** Open sea, where the ground is level. */
export const SITE = { lon: -40, lat: 20 };
/** Four seconds of tone, with pauses from 1 to 1.5 s and from 2.6 to 3.4 s. */
export const MP3 = resolve("internal/format/mp3/testdata/stereo-vbr.mp3");

/** A window with room for a panel beside the middle of the view. */
export const DESK = {
  viewport: { width: 860, height: 540 },
  locale: "en-GB",
  contextOptions: { reducedMotion: "reduce" },
};
export const MIDDLE = { x: 430, y: 270 };

export function square(centre, halfM) {
  const signs = [-1, 1, 1, -1].map((east, i) => [east, i < 2 ? -1 : 1]);
  return signs.map(([east, north]) => beside(centre, east * halfM, north * halfM));
}

export const ring = (corners) => corners.map(({ lon, lat }) => [lon, lat]);
export const lonLat = ({ lon, lat }) => ({ lon, lat });

/** Looks down on a place while the sun is due south: 46.6° up at 20° N, and 36.6° at 30° N. */
export function above(place, view = "mask") {
  return `view=${view}&time=2026-12-21T14:38:00Z&${cameraQuery(lookingAt(place, 160, 0, -89))}`;
}

/** Writes files by their paths under a test's folder, and returns where they are. */
export function write(info, files) {
  return Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(info.outputPath(name)), { recursive: true });
    writeFileSync(info.outputPath(name), content);
    return info.outputPath(name);
  });
}

export function inFolder(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
}

/** A model whose texture has lost its folder, as happens when files are picked together. */
export function flattenedSheet() {
  return plainSheet(({ images }) => Object.assign(images[0], { uri: "textures/my%20leaf.png" }));
}

export function blankPicture() {
  return PNG.sync.write(new PNG({ width: 8, height: 4, fill: true }));
}

export function geoJson(...names) {
  const features = names.map((name, i) => ({
    type: "Feature",
    properties: { name, height: 12 },
    geometry: { type: "Polygon", coordinates: [ring(square(beside(SITE, 20 * i, 20), 5))] },
  }));
  return JSON.stringify({ type: "FeatureCollection", features });
}

/** The names of the files inside a scene file, without their folders. */
export function namesInside(scene) {
  return Object.keys(JSON.parse(scene).files)
    .map((path) => path.replace(/.*\//, ""))
    .sort();
}

/** Notes all that is written on a canvas, which is how a PNG's caption can be read. */
export async function watchLettering(page) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.lettering = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      lettering.push(text);
      return fillText.call(this, text, ...rest);
    };
  });
  return () =>
    page.evaluate(async () => {
      lettering.length = 0;
      await gnomon.screenshot();
      return lettering.join(" ");
    });
}
