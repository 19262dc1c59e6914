import type { App, Services } from "../app/app";
import type { Visited } from "../app/visited";
import { sizeOf } from "../bridge/canvas";
import * as format from "../format";
import { create, element, hideNotice, saveFile, showNotice } from "../page";
import { t } from "../words";
import { proposes } from "../work/edits";
import { type ColourKey, colourKeyOf, credits, mapWarning, sideCaption } from "./keys";
import { withoutTools } from "./overlay";

type Source = Pick<Services, "core" | "gnomon" | "config"> & { visited?: Visited };

interface Paragraph {
  text: string;
  sizePx: number;
  colour: string;
}

const MARGIN_PX = 12;
const RAMP = { widthPx: 200, heightPx: 8 };
const LINE_HEIGHT = 1.4;

/** Copies a globe with what is drawn over it. A WebGPU canvas can be read only in the task that drew it. */
export function flatten(globe: HTMLCanvasElement, sketch: HTMLCanvasElement): HTMLCanvasElement {
  const copy = create("canvas", { width: globe.width, height: globe.height });
  const layers = sketch.hidden ? [globe] : [globe, sketch];
  for (const layer of layers) copy.getContext("2d")?.drawImage(layer, 0, 0, copy.width, copy.height);
  return copy;
}

function wrapped(pen: CanvasRenderingContext2D, text: string, widthPx: number): string[] {
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    if (pen.measureText(lines.at(-1) + segment).width > widthPx) lines.push("");
    lines.push(`${lines.pop()}${segment}`.trimStart());
  }
  return lines;
}

function describe({ core, config, visited }: Source): { key: ColourKey | undefined; paragraphs: Paragraph[] } {
  const state = core.get();
  const { sun, shadows, compare } = state;
  const { hours } = core.stats();
  const day = core.day();
  const place = core.placeInView();
  const key = colourKeyOf(state, hours, day.date);
  const when = sun
    ? `${t("sun placed by hand")}: ${format.number(sun.azimuth)}°, ${format.number(sun.elevation)}°`
    : `${day.date} ${day.clock} ${format.zone(day)}`;
  const isBefore = proposes(state) && !state.proposal && state.view !== "lost";
  const title = [visited?.nameAt(place), format.coordinates(place), !hours && when, isBefore && t("Before")];
  const scale = key?.ticks.length ? `: ${key.ticks[0]} … ${key.ticks.at(-1)}` : "";
  const remarks = [
    key && `${key.title}${scale}. ${key.note}`,
    mapWarning(hours),
    compare && `${t("Left")}: ${sideCaption(shadows, compare).join(", ")}`,
    compare && `${t("Right")}: ${sideCaption(compare, shadows).join(", ")}`,
  ];
  const paragraphs = [
    ...remarks.flatMap((text) => (text ? { text, sizePx: 12, colour: "#fff" } : [])),
    { text: title.filter(Boolean).join(" · "), sizePx: 15, colour: "#fff" },
    { text: `Gnomon · ${credits(config)}`, sizePx: 11, colour: "#c3c8d2" },
  ];
  return { key, paragraphs };
}

function paintRamp(pen: CanvasRenderingContext2D, colours: string[], topPx: number): void {
  const ramp = pen.createLinearGradient(MARGIN_PX, 0, MARGIN_PX + RAMP.widthPx, 0);
  for (const [i, colour] of colours.entries()) ramp.addColorStop(i / (colours.length - 1), colour);
  pen.fillStyle = ramp;
  pen.fillRect(MARGIN_PX, topPx, RAMP.widthPx, RAMP.heightPx);
}

function captioned(view: HTMLCanvasElement, source: Source): HTMLCanvasElement {
  const { key, paragraphs } = describe(source);
  const { compare, divider } = source.core.get();
  const picture = create("canvas", { width: view.width });
  const pen = picture.getContext("2d") as CanvasRenderingContext2D;
  const scale = Math.max(1, view.width / sizeOf(element("globe")).width);
  const widthPx = view.width / scale;
  const viewHeightPx = view.height / scale;
  const lines = paragraphs.flatMap(({ text, sizePx, colour }) => {
    const font = `${sizePx}px system-ui, sans-serif`;
    pen.font = font;
    const stepPx = LINE_HEIGHT * sizePx;
    return wrapped(pen, text, widthPx - 2 * MARGIN_PX).map((line) => ({ line, font, colour, stepPx }));
  });
  let yPx = viewHeightPx + (key ? 20 : 8);
  picture.height = Math.ceil(scale * lines.reduce((sum, { stepPx }) => sum + stepPx, yPx + 6));
  pen.fillStyle = "#131824";
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.drawImage(view, 0, 0);
  pen.scale(scale, scale);
  pen.fillStyle = "#fff";
  if (compare) pen.fillRect(divider * widthPx - 1, 0, 2, viewHeightPx);
  if (key) paintRamp(pen, key.colours, viewHeightPx + 8);
  pen.textBaseline = "top";
  for (const { line, font, colour, stepPx } of lines) {
    pen.font = font;
    pen.fillStyle = colour;
    pen.fillText(line, MARGIN_PX, yPx);
    yPx += stepPx;
  }
  return picture;
}

export async function pictureOf(source: Source): Promise<Blob> {
  source.core.day(); // so that idle waits for the time zone too
  await source.gnomon.idle();
  source.gnomon.draw();
  const picture = captioned(
    withoutTools(() => flatten(element("globe"), element("sketch"))),
    source,
  );
  return new Promise((done, fail) =>
    picture.toBlob((blob) => (blob ? done(blob) : fail(new Error("the picture could not be made")))),
  );
}

/** A picture that takes longer than this says what it waits for. */
const QUICK_MS = 1000;
let isSaving = false;

/** Saves the view once it has settled, unless another has been chosen by then. */
export async function savePicture({ gnomon, core, store }: App): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  const { date, clock } = core.day();
  const { view, proposal } = store.scene.value;
  const waiting = t("The picture will be saved once the view is complete.");
  const timer = setTimeout(() => showNotice(waiting), QUICK_MS);
  try {
    const picture = await gnomon.screenshot();
    const now = store.scene.value;
    if (now.view !== view || now.proposal !== proposal)
      showNotice(t("The picture was not saved: the view was changed."));
    else saveFile(`gnomon-${date}-${clock.replace(":", "")}.png`, picture);
  } finally {
    isSaving = false;
    clearTimeout(timer);
    hideNotice(waiting);
  }
}
