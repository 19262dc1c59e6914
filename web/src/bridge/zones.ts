import type { Config } from "../config";
import type { LonLat } from "../state";

const TIMEOUT_MS = 20_000;

/** Gives the IANA name of a place's time zone. */
export async function zoneAt(config: Config, { lon, lat }: LonLat): Promise<string> {
  if (config.exported) return config.exported.zone;
  const response = await fetch(`zone/${lon},${lat}?v=${config.version}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error("the place's time zone could not be had");
  return (await response.text()).trim();
}

/** Returns the JavaScript side of a sun.Zone, which uses the browser's time zone database. */
export function zoneNamed(name: string) {
  const format = new Intl.DateTimeFormat("en", { timeZone: name, timeZoneName: "longOffset" });
  return {
    name,
    offsetS(unixS: number) {
      const [, sign, hours = 0, minutes = 0, seconds = 0] =
        /GMT([+\-−])(\d+):(\d+)(?::(\d+))?/.exec(format.format(1000 * unixS)) ?? [];
      return (sign === "+" ? 1 : -1) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
    },
  };
}
