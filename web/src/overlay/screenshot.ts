/** A screenshot: the view as a PNG, with its legend, place, time and credits below it. */
import { app } from "../app/app";
import * as destination from "../app/destination";
import { globeSize } from "../bridge/canvas";
import type { Core } from "../bridge/core";
import type { Config } from "../config";
import * as format from "../format";
import { create, hideNotice, saveFile, showNotice } from "../page";
import { t } from "../words";
import { hasProposal } from "../work/edits";
import { credits, legendOf, mapWarning, sideCaption } from "./legends";
import { copyView } from "./overlay";

const MARGIN_PX = 12;
const RAMP = { widthPx: 200, heightPx: 8 };
const LINE_HEIGHT = 1.4;

function wrapped(context: CanvasRenderingContext2D, text: string, widthPx: number): string[] {
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    if (context.measureText(lines.at(-1) + segment).width > widthPx) lines.push("");
    lines.push(`${lines.pop()}${segment}`.trimStart());
  }
  return lines;
}

function describe(core: Core, config: Config) {
  const state = core.get();
  const { sun, shadows, compare } = state;
  const { hours } = core.stats();
  const day = core.day();
  const place = core.placeInView();
  const legend = legendOf(state, hours, day.date);
  const when = sun
    ? `${t("sun placed by hand")}: ${format.number(sun.azimuth)}°, ${format.number(sun.elevation)}°`
    : `${day.date} ${day.clock} ${format.zone(day)}`;
  const isBefore = hasProposal(state) && !state.proposal && state.view !== "lost";
  const title = [destination.nameAt(place), format.coordinates(place), !hours && when, isBefore && t("Before")];
  const scale = legend?.ticks.length ? `: ${legend.ticks[0]} … ${legend.ticks.at(-1)}` : "";
  const remarks = [
    legend && `${legend.title}${scale}. ${legend.note}`,
    mapWarning(hours),
    compare && `${t("Left")}: ${sideCaption(core, shadows, compare).join(", ")}`,
    compare && `${t("Right")}: ${sideCaption(core, compare, shadows).join(", ")}`,
  ];
  const paragraphs = [
    ...remarks.flatMap((text) => (text ? { text, sizePx: 12, colour: "#fff" } : [])),
    { text: title.filter(Boolean).join(" · "), sizePx: 15, colour: "#fff" },
    { text: `Gnomon · ${credits(config)}`, sizePx: 11, colour: "#c3c8d2" },
  ];
  return { legend, paragraphs };
}

function paintRamp(context: CanvasRenderingContext2D, colours: string[], topPx: number) {
  const ramp = context.createLinearGradient(MARGIN_PX, 0, MARGIN_PX + RAMP.widthPx, 0);
  for (const [i, colour] of colours.entries()) ramp.addColorStop(i / (colours.length - 1), colour);
  context.fillStyle = ramp;
  context.fillRect(MARGIN_PX, topPx, RAMP.widthPx, RAMP.heightPx);
}

function captioned(view: HTMLCanvasElement, core: Core, config: Config): HTMLCanvasElement {
  const { legend, paragraphs } = describe(core, config);
  const { compare, divider } = core.get();
  const image = create("canvas", { width: view.width });
  const context = image.getContext("2d") as CanvasRenderingContext2D;
  const scale = Math.max(1, view.width / globeSize().width);
  const widthPx = view.width / scale;
  const viewHeightPx = view.height / scale;
  const lines = paragraphs.flatMap(({ text, sizePx, colour }) => {
    const font = `${sizePx}px system-ui, sans-serif`;
    context.font = font;
    const stepPx = LINE_HEIGHT * sizePx;
    return wrapped(context, text, widthPx - 2 * MARGIN_PX).map((line) => ({ line, font, colour, stepPx }));
  });
  let yPx = viewHeightPx + (legend ? 20 : 8);
  image.height = Math.ceil(scale * lines.reduce((sum, { stepPx }) => sum + stepPx, yPx + 6));
  context.fillStyle = "#131824";
  context.fillRect(0, 0, image.width, image.height);
  context.drawImage(view, 0, 0);
  context.scale(scale, scale);
  context.fillStyle = "#fff";
  if (compare) context.fillRect(divider * widthPx - 1, 0, 2, viewHeightPx);
  if (legend) paintRamp(context, legend.colours, viewHeightPx + 8);
  context.textBaseline = "top";
  for (const { line, font, colour, stepPx } of lines) {
    context.font = font;
    context.fillStyle = colour;
    context.fillText(line, MARGIN_PX, yPx);
    yPx += stepPx;
  }
  return image;
}

/** Call it in the task that drew the frame. */
export function takeScreenshot(core: Core, config: Config): Promise<Blob> {
  const image = captioned(copyView(), core, config);
  return new Promise((done, fail) =>
    image.toBlob((blob) => (blob ? done(blob) : fail(new Error("the picture could not be made")))),
  );
}

/** If a screenshot takes longer than this, a notice says what it is waiting for. */
const QUICK_MS = 1000;
let isSaving = false;

/** Saves a screenshot once the view has loaded, unless the view mode or the phase has changed by then. */
export async function saveScreenshot() {
  if (isSaving) return;
  isSaving = true;
  const { date, clock } = app.core.day();
  const { view, proposal } = app.scene;
  const waiting = t("The picture will be saved once the view is complete.");
  const timer = setTimeout(() => showNotice(waiting), QUICK_MS);
  try {
    const image = await app.gnomon.screenshot();
    const now = app.scene;
    if (now.view !== view || now.proposal !== proposal)
      showNotice(t("The picture was not saved: the view was changed."));
    else saveFile(`gnomon-${date}-${clock.replace(":", "")}.png`, image);
  } finally {
    isSaving = false;
    clearTimeout(timer);
    hideNotice(waiting);
  }
}
