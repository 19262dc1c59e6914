import * as format from "../../format";
import type { Year } from "../../study/results";
import { t } from "../../words";

const DAY_HEIGHT = 192;
const SKY_RADIUS = 150;

/** Days run across, and the clock down. */
export function YearChart({ year: { days } }: { year: Year }) {
  const width = days.length;
  const y = (minute: number) => (minute / 1440) * DAY_HEIGHT;
  const columns = (kind: "daylight" | "sun") =>
    days.flatMap((day, x) => day[kind].map(([from, to]) => `M${x} ${y(from)}h1V${y(to)}h-1z`)).join("");
  const label = t("Sun, shade and night through the year");
  return (
    <svg class="chart" role="img" aria-label={label} viewBox={`-26 0 ${width + 26} ${DAY_HEIGHT + 22}`}>
      <rect class="night" width={width} height={DAY_HEIGHT} />
      <path class="shade" d={columns("daylight")} />
      <path class="sun" d={columns("sun")} />
      {[6, 12, 18].map((hour) => (
        <g key={hour}>
          <path class="rule" d={`M0 ${y(60 * hour)}H${width}`} />
          <text x={-13} y={y(60 * hour)}>
            {hour}
          </text>
        </g>
      ))}
      {Array.from({ length: 12 }, (_, month) => (
        <text x={((month + 0.5) * width) / 12} y={DAY_HEIGHT + 12}>
          {format.month(month, "narrow")}
        </text>
      ))}
    </svg>
  );
}

type Direction = [azimuth: number, elevation: number];

function skyPoint([azimuth, elevation]: Direction): { x: number; y: number } {
  const reach = (SKY_RADIUS * (90 - elevation)) / 90;
  const turn = (azimuth * Math.PI) / 180;
  return { x: reach * Math.sin(turn), y: -reach * Math.cos(turn) };
}

function skyLine(directions: Direction[]): string {
  const points = directions.map(([azimuth, elevation]) => skyPoint([azimuth, Math.max(elevation, 0)]));
  return points.map(({ x, y }, i) => `${i ? "L" : "M"}${x.toFixed(1)},${y.toFixed(1)}`).join("");
}

function MonthAtNoon({ path, month }: { path: Direction[]; month: number }) {
  const noon = path[path.length >> 1];
  if (!noon) return null;
  const { x, y } = skyPoint(noon);
  return (
    <text class="inside" x={x} y={y - 12}>
      {format.month(month, "short")}
    </text>
  );
}

/** A polar sun path diagram, with north up and east to the right. The zenith is the centre, and the horizon the rim. */
export function SkyChart({ year: { horizon, paths } }: { year: Year }) {
  const label = t("The sun's paths at the solstices and the equinox, over the skyline");
  return (
    <svg class="chart" role="img" aria-label={label} viewBox="-200 -172 400 344">
      <circle class="shade" r={SKY_RADIUS} />
      <path class="sky" d={`${skyLine(horizon.map((elevation, azimuth) => [azimuth, elevation]))}z`} />
      {[30, 60].map((elevation) => (
        <circle key={elevation} class="rule" r={-skyPoint([0, elevation]).y} />
      ))}
      {(["june", "equinox", "december"] as const).map((name) => (
        <path key={name} class="path" d={skyLine(paths[name])} />
      ))}
      <MonthAtNoon path={paths.june} month={5} />
      <MonthAtNoon path={paths.december} month={11} />
      {[t("N"), t("E"), t("S"), t("W")].map((name, quarter) => (
        <text key={name} {...skyPoint([90 * quarter, -7])}>
          {name}
        </text>
      ))}
    </svg>
  );
}
