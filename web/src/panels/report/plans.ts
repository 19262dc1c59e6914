/** The report's shadow plans. */
import * as format from "../../format";
import { paintMarks, type ResolvedPlaces } from "../../overlay/marks";
import { flatten, Painter } from "../../overlay/painter";
import { create } from "../../page";
import type { Place, State } from "../../state";
import { t } from "../../words";
import type { Offscreen } from "./offscreen";

const HOURS = [9, 12, 15];
/** Narrow, so that the view is nearly orthographic. */
export const PLAN_FOV = 12;
export const PLAN_SIDE_PX = 560;
/** Three dates, before and after. */
export const PLAN_COUNT = 6 * HOURS.length;

/** Aims the camera straight down at the study. It takes two passes: the first loads the ground and the models. */
async function aimCamera({ core, show }: Offscreen, state: State, first: Place) {
  const from = (place: Place) => ({ camera: { ...place, heading: 0, pitch: -90 } });
  core.day(); // makes idle wait for the time zone too
  await show({ ...state, ...from(first), fov: PLAN_FOV, view: "shaded", compare: null, proposal: true });
  const found = core.planCamera(PLAN_FOV);
  await show(from(found.place));
  return found;
}

function capturePlan({ core, canvas }: Offscreen, state: State, resolved: ResolvedPlaces): string {
  const overlay = create("canvas", { hidden: true });
  core.draw();
  paintMarks(new Painter(core, overlay, { width: PLAN_SIDE_PX, height: PLAN_SIDE_PX }), state, resolved);
  return flatten(canvas, overlay).toDataURL("image/jpeg", 0.9);
}

/** `camera` is where to look from first. */
export async function drawPlans(
  viewer: Offscreen,
  state: State,
  camera: Place,
  marks: Record<"before" | "after", ResolvedPlaces>,
  onImage: () => void,
) {
  const { core } = viewer;
  const { place, side } = await aimCamera(viewer, state, camera);
  const days = [];
  let incomplete = false;
  const { seasons, zoneFailed } = core.day();
  if (zoneFailed) throw new Error("the place's time zone could not be had");
  const [march, june, , december] = seasons;
  const dates = { [t("March equinox")]: march, [t("June solstice")]: june, [t("December solstice")]: december };
  for (const [name, date] of Object.entries(dates)) {
    const images = [];
    for (const proposal of [false, true]) {
      for (const hour of HOURS) {
        await viewer.show({ time: core.timeAt(date, 60 * hour), proposal });
        const caption = `${proposal ? t("After") : t("Before")}, ${String(hour).padStart(2, "0")}:00`;
        images.push({ caption, src: capturePlan(viewer, state, proposal ? marks.after : marks.before) });
        const { missing, tilesLeftOut } = core.stats();
        incomplete ||= missing.length + tilesLeftOut + viewer.problems.size > 0;
        onImage();
      }
    }
    days.push({ title: `${name}, ${format.date(date)}`, images });
  }
  return { place, sideM: side, days, incomplete };
}
