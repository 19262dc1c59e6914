// WGS84 and a pinhole camera, written apart from the product so that they can judge it.

const RADIUS_M = 6378137;
const ECCENTRICITY2 = 0.00669437999014;
export const radians = (degrees) => (degrees * Math.PI) / 180;
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const normalRadiusM = (lat) => RADIUS_M / Math.sqrt(1 - ECCENTRICITY2 * Math.sin(radians(lat)) ** 2);

function world({ lon, lat, height = 0 }) {
  const across = (normalRadiusM(lat) + height) * Math.cos(radians(lat));
  const z = (normalRadiusM(lat) * (1 - ECCENTRICITY2) + height) * Math.sin(radians(lat));
  return [across * Math.cos(radians(lon)), across * Math.sin(radians(lon)), z];
}

/** The metres east, north and up from one place to another. */
export function offset(from, to) {
  const [origin, lon, lat] = [world(from), radians(from.lon), radians(from.lat)];
  const line = world(to).map((value, axis) => value - origin[axis]);
  const outward = dot(line, [Math.cos(lon), Math.sin(lon), 0]);
  return [
    dot(line, [-Math.sin(lon), Math.cos(lon), 0]),
    line[2] * Math.cos(lat) - outward * Math.sin(lat),
    line[2] * Math.sin(lat) + outward * Math.cos(lat),
  ];
}

export function beside({ lon, lat }, eastM, northM, height = 0) {
  const meridianRadiusM = (normalRadiusM(lat) ** 3 * (1 - ECCENTRICITY2)) / RADIUS_M ** 2;
  return {
    lon: lon + eastM / radians(normalRadiusM(lat) * Math.cos(radians(lat))),
    lat: lat + northM / radians(meridianRadiusM),
    height,
  };
}

/** Whether the line between two points passes through a box; all are in metres east, north and up. */
export function crossesBox(from, to, low, high) {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1, 2]) {
    const shares = [low, high].map((corner) => (corner[axis] - from[axis]) / (to[axis] - from[axis]));
    [enter, leave] = [Math.max(enter, Math.min(...shares)), Math.min(leave, Math.max(...shares))];
  }
  return enter <= leave;
}

/** A camera that looks at a place from a distance. */
export function lookingAt(place, distanceM, heading, pitch) {
  const backM = -distanceM * Math.cos(radians(pitch));
  const height = (place.height ?? 0) - distanceM * Math.sin(radians(pitch));
  const eye = beside(place, backM * Math.sin(radians(heading)), backM * Math.cos(radians(heading)), height);
  return { ...eye, heading, pitch };
}

/** The pixel at which a camera with a 60° lens shows a place. */
export function pixelOf(camera, place, { width, height }) {
  const [east, north, up] = offset(camera, place);
  const [heading, pitch] = [radians(camera.heading), radians(camera.pitch)];
  const ahead = east * Math.sin(heading) + north * Math.cos(heading);
  const scale = Math.max(width, height) / 2 / Math.tan(radians(30)) / (ahead * Math.cos(pitch) + up * Math.sin(pitch));
  return {
    x: width / 2 + scale * (east * Math.cos(heading) - north * Math.sin(heading)),
    y: height / 2 - scale * (up * Math.cos(pitch) - ahead * Math.sin(pitch)),
  };
}
