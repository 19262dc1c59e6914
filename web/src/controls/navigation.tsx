/** The compass, and the zoom, location and full-screen buttons. */

import { useComputed } from "@preact/signals";
import { app } from "../app/app";
import { embedded, showNotice, smoothly } from "../page";
import * as player from "../tour/player";
import { IconButton } from "../ui/button";
import { t } from "../words";

const ZOOM_STEP_PX = 250;
const HOME_DISTANCE_M = 400;

function locate() {
  const arrive = ({ coords: { longitude: lon, latitude: lat, accuracy } }: GeolocationPosition) => {
    const distance = Math.min(Math.max(HOME_DISTANCE_M, 2 * accuracy), 1e5);
    app.visit({ lon, lat, height: 0, distance, name: "", isNamed: false });
    app.store.set({ spot: null }); // so that the last spot's tilt and azimuth are not merged in
    app.store.set({ spot: { lon, lat } });
  };
  const fail = ({ code, PERMISSION_DENIED }: GeolocationPositionError) =>
    showNotice(
      code === PERMISSION_DENIED
        ? t("This page is not allowed to know your location.")
        : t("Your location could not be found."),
    );
  navigator.geolocation.getCurrentPosition(arrive, fail, { timeout: 20_000 });
}

function toggleFullScreen(): Promise<void> {
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}

export function Navigation() {
  const heading = useComputed(() => `--heading: ${-app.store.viewSettings.value.heading}deg`);
  const faceNorth = () => {
    player.interrupt();
    app.core.faceNorth(smoothly());
  };
  const zoom = (steps: number) => {
    player.interrupt();
    app.core.wheel(0, 0, steps * ZOOM_STEP_PX);
  };
  return (
    <div id="navigation" class="chrome">
      <IconButton id="compass" style={heading} icon="north" label={t("Face north")} onPress={faceNorth} />
      <IconButton repeats class="round zoom" icon="plus" label={t("Zoom in")} onPress={() => zoom(-1)} />
      <IconButton repeats class="round zoom" icon="minus" label={t("Zoom out")} onPress={() => zoom(1)} />
      <IconButton icon="locate" label={t("My location")} onPress={locate} />
      {embedded && document.fullscreenEnabled && (
        <IconButton icon="expand" label={t("Full screen")} onPress={toggleFullScreen} />
      )}
    </div>
  );
}
