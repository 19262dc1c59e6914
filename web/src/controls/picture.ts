import type { App } from "../app";
import * as format from "../format";
import { create, element } from "../page";
import { t } from "../words";
import { zoneAt } from "../zones";
import { credits } from "./status";

type Source = Pick<App, "core" | "gnomon" | "config" | "visited">;

/** A place keeps the name that it was found by for about this many degrees around. */
const NAMED_WITHIN = 0.1;

/** Copies the settled view with its overlays. A WebGPU canvas can be read only in the task that drew it. */
export async function capture({ gnomon }: Pick<App, "gnomon">): Promise<HTMLCanvasElement> {
  await gnomon.idle();
  gnomon.draw();
  const [globe, sketch] = [element<HTMLCanvasElement>("globe"), element<HTMLCanvasElement>("sketch")];
  const copy = create("canvas", { width: globe.width, height: globe.height });
  for (const layer of sketch.hidden ? [globe] : [globe, sketch])
    copy.getContext("2d")?.drawImage(layer, 0, 0, copy.width, copy.height);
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

async function caption({ core, config, visited }: Source): Promise<string[]> {
  const [place, { time, sun }, { hours }] = [core.placeInView(), core.get(), core.stats()];
  const near =
    visited &&
    Math.hypot(visited.lon - place.lon, visited.lat - place.lat) < NAMED_WITHIN &&
    !visited.name.includes("°");
  const timeZone = await zoneAt(config, place).catch(() => "UTC");
  const instant = new Date(time.trim().toUpperCase());
  const when = sun
    ? `${t("sun placed by hand")}: ${format.number(sun.azimuth)}°, ${format.number(sun.elevation)}°`
    : `${instant.toLocaleString("sv", { timeZone, dateStyle: "short", timeStyle: "short" })} ${timeZone}`;
  const what = hours ? format.period(core.get().study, core.day().date) : when;
  return [
    [near && visited.name, format.coordinates(place), what].filter(Boolean).join(" · "),
    `Gnomon · ${credits(config)}`,
  ];
}

/** The view as a PNG, over its place, its time, its legend if it has one, and its credits. */
export async function pictureOf(source: Source): Promise<Blob> {
  const view = await capture(source);
  const [[title = "", small = ""], { hours }] = [await caption(source), source.core.stats()];
  const picture = create("canvas", { width: view.width });
  const pen = picture.getContext("2d") as CanvasRenderingContext2D;
  const unitPx = Math.max(1, view.width / innerWidth);
  const set = (text: string, sizePx: number, fillStyle: string) => {
    const font = `${sizePx * unitPx}px system-ui, sans-serif`;
    pen.font = font;
    return wrapped(pen, text, view.width - 24 * unitPx).map((line) => ({
      line,
      font,
      fillStyle,
      stepPx: 1.4 * sizePx * unitPx,
    }));
  };
  const key =
    hours &&
    `${source.core.get().view === "lost" ? t("Hours lost") : t("Sun hours")}: ${format.duration(hours.low)} … ${format.duration(hours.high)}`;
  const lines = [...(key ? set(key, 12, "#fff") : []), ...set(title, 15, "#fff"), ...set(small, 11, "#c3c8d2")];
  let y = view.height + (hours ? 20 : 8) * unitPx;
  picture.height = Math.ceil(lines.reduce((sum, { stepPx }) => sum + stepPx, y + 6 * unitPx));
  Object.assign(pen, { fillStyle: "#131824", textBaseline: "top" }).fillRect(0, 0, picture.width, picture.height);
  pen.drawImage(view, 0, 0);
  if (hours) {
    const ramp = pen.createLinearGradient(12 * unitPx, 0, 212 * unitPx, 0);
    for (const [i, colour] of hours.colors.entries()) ramp.addColorStop(i / (hours.colors.length - 1), colour);
    Object.assign(pen, { fillStyle: ramp }).fillRect(12 * unitPx, y - 12 * unitPx, 200 * unitPx, 8 * unitPx);
  }
  for (const { line, font, fillStyle, stepPx } of lines) {
    Object.assign(pen, { font, fillStyle }).fillText(line, 12 * unitPx, y);
    y += stepPx;
  }
  return new Promise((done, fail) =>
    picture.toBlob((blob) => (blob ? done(blob) : fail(new Error("the picture could not be made")))),
  );
}
