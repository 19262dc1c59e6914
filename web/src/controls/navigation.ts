import type { App } from "../app";
import { pointOf } from "../canvas";
import * as format from "../format";
import { embedded } from "../options";
import { element, showError, showNotice, smoothly } from "../page";
import { t } from "../words";
import { iconButton } from "./fields";

const LONGEST_SCALE_PX = 90;
const ZOOM_STEP_PX = 250;
const HOME_DISTANCE_M = 400;

function locate(app: App): void {
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => {
      const [lon, lat] = [coords.longitude, coords.latitude];
      app.core.visit(
        { lon, lat, distance: Math.min(Math.max(HOME_DISTANCE_M, 2 * coords.accuracy), 1e5) },
        smoothly(),
        true,
      );
      app.set({ spot: { lon, lat } });
    },
    ({ code, PERMISSION_DENIED }) =>
      showNotice(
        code === PERMISSION_DENIED
          ? t("This page is not allowed to know your location.")
          : t("Your location could not be found."),
      ),
    { timeout: 20_000 },
  );
}

/** The compass, zoom and location buttons, the scale, and the height under the pointer. */
export function connectNavigation(app: App): void {
  const { core } = app;
  const canvas = element<HTMLCanvasElement>("globe");
  const compass = iconButton("north", t("Face north"), () => core.faceNorth(smoothly()));
  const zooms = [
    iconButton("plus", t("Zoom in"), () => core.wheel(0, 0, -ZOOM_STEP_PX)),
    iconButton("minus", t("Zoom out"), () => core.wheel(0, 0, ZOOM_STEP_PX)),
  ];
  compass.id = "compass";
  for (const zoom of zooms) zoom.classList.add("zoom");
  element("navigation").append(
    compass,
    ...zooms,
    iconButton("locate", t("My location"), () => locate(app)),
  );
  if (embedded && document.fullscreenEnabled) {
    const toggle = () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    element("navigation").append(iconButton("expand", t("Full screen"), () => toggle().catch(showError)));
  }
  element("navigation").hidden = false;
  app.movers.push(() => compass.style.setProperty("--heading", `${-core.outlook().heading}deg`));

  // With no mouse, the height is that of the middle of the view.
  let pointer: PointerEvent | undefined;
  const showHeight = () => {
    const ground = pointer ? core.groundAt(...pointOf(canvas, pointer)) : core.groundAt(0, 0);
    element("height").textContent = ground ? t("Ground {height} m", { height: format.number(ground.height) }) : "";
  };
  canvas.addEventListener("pointermove", (event) => {
    pointer = event.pointerType === "touch" ? undefined : event;
    if (event.buttons === 0) showHeight();
  });
  canvas.addEventListener("pointerleave", () => {
    pointer = undefined;
    showHeight();
  });
  app.frameWatchers.push(() => {
    const [lengthM, share] = core.scaleBar(LONGEST_SCALE_PX / innerWidth);
    element("scale").textContent = lengthM ? format.length(lengthM) : "";
    element("scale").style.width = `${share * innerWidth}px`;
    showHeight();
  });
}
