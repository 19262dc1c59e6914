import * as format from "../format";
import { t } from "../words";
import type { Year } from "./results";

type Attributes = Record<string, string | number>;

function svg(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

function chart(label: string, viewBox: string, ...children: Node[]): SVGElement {
  return svg("svg", { class: "chart", role: "img", "aria-label": label, viewBox }, ...children);
}

/** Days run across, and the clock down. */
export function yearChart({ days }: Year): SVGElement {
  const [width, height] = [days.length, 192];
  const y = (minute: number) => (minute / 1440) * height;
  const columns = (kind: "daylight" | "sun") =>
    days.flatMap((day, x) => day[kind].map(([from, to]) => `M${x} ${y(from)}h1V${y(to)}h-1z`)).join("");
  const hours = [6, 12, 18].flatMap((hour) => [
    svg("path", { class: "rule", d: `M0 ${y(60 * hour)}H${width}` }),
    svg("text", { x: -13, y: y(60 * hour) }, String(hour)),
  ]);
  return chart(
    t("Sun, shade and night through the year"),
    `-26 0 ${width + 26} ${height + 22}`,
    svg("rect", { class: "night", width, height }),
    svg("path", { class: "shade", d: columns("daylight") }),
    svg("path", { class: "sun", d: columns("sun") }),
    ...hours,
    ...Array.from({ length: 12 }, (_, i) =>
      svg("text", { x: ((i + 0.5) * width) / 12, y: height + 12 }, format.month(i, "narrow")),
    ),
  );
}

/** The sky from below on a map's bearings: the zenith is in the middle, and the level is the rim. */
export function skyChart({ horizon, paths }: Year): SVGElement {
  const radius = 150;
  const at = (azimuth: number, elevation: number): [number, number] => {
    const [reach, turn] = [(radius * (90 - elevation)) / 90, (azimuth * Math.PI) / 180];
    return [reach * Math.sin(turn), -reach * Math.cos(turn)];
  };
  const line = (pairs: [number, number][]) =>
    pairs
      .map(
        ([azimuth, elevation], i) => `${i ? "L" : "M"}${at(azimuth, Math.max(elevation, 0)).map((n) => n.toFixed(1))}`,
      )
      .join("");
  const label = (text: string, [x, y]: [number, number]) => svg("text", { x, y }, text);
  return chart(
    t("The sun's paths at the solstices and the equinox, over the skyline"),
    `-200 -172 400 344`,
    svg("circle", { class: "shade", r: radius }),
    svg("path", { class: "sky", d: `${line(horizon.map((elevation, azimuth) => [azimuth, elevation]))}z` }),
    ...[30, 60].map((elevation) => svg("circle", { class: "rule", r: -at(0, elevation)[1] })),
    ...(["june", "equinox", "december"] as const).map((name) => svg("path", { class: "path", d: line(paths[name]) })),
    ...(["june", "december"] as const).flatMap((name) => {
      const noon = paths[name][paths[name].length >> 1];
      return noon
        ? svg(
            "text",
            { class: "inside", x: at(...noon)[0], y: at(...noon)[1] - 12 },
            format.month(name === "june" ? 5 : 11, "short"),
          )
        : [];
    }),
    ...[t("N"), t("E"), t("S"), t("W")].map((name, i) => label(name, at(90 * i, -7))),
  );
}
