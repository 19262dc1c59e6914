import * as format from "../../format";
import { create } from "../../page";
import { paintMarks, type Whereabouts } from "../../picture/marks";
import { flatten } from "../../picture/picture";
import { Sketch } from "../../picture/sketch";
import type { Place, State } from "../../state";
import { t } from "../../words";
import type { Offscreen } from "./offscreen";

const HOURS = [9, 12, 15];
/** Narrow, so that walls hardly lean, as on a plan. */
const PLAN_FOV = 12;
export const PLAN_SIDE_PX = 560;
/** Three dates, before and after. */
export const PLAN_COUNT = 6 * HOURS.length;

export interface Plans {
  place: Place;
  sideM: number;
  days: { title: string; pictures: { src: string; caption: string }[] }[];
  incomplete: boolean;
}

/** Looks straight down on the study. The second look knows the ground and the models that the first one loaded. */
async function frame({ core, show }: Offscreen, state: State, first: Place): Promise<{ place: Place; side: number }> {
  const from = (place: Place) => ({ camera: { ...place, heading: 0, pitch: -90 } });
  core.day(); // so that each look waits for the time zone too
  await show({ ...state, ...from(first), fov: PLAN_FOV, view: "shaded", compare: null, proposal: true });
  const found = core.planCamera(PLAN_FOV);
  await show(from(found.place));
  return found;
}

function photograph({ core, canvas }: Offscreen, state: State, whereabouts: Whereabouts): string {
  const overlay = create("canvas", { hidden: true });
  core.draw();
  paintMarks(new Sketch(core, overlay, { width: PLAN_SIDE_PX, height: PLAN_SIDE_PX }), state, whereabouts);
  return flatten(canvas, overlay).toDataURL("image/jpeg", 0.9);
}

export interface PlanRequest {
  state: State;
  /** Where to look from first. */
  camera: Place;
  marks: Record<"before" | "after", Whereabouts>;
  onPicture(): void;
}

export function firstCamera(core: Offscreen["core"]): Place {
  return core.planCamera(PLAN_FOV).place;
}

export async function drawPlans(viewer: Offscreen, { state, camera, marks, onPicture }: PlanRequest): Promise<Plans> {
  const { core } = viewer;
  const { place, side } = await frame(viewer, state, camera);
  const plans: Plans = { place, sideM: side, days: [], incomplete: false };
  const { seasons, zoneFailed } = core.day();
  if (zoneFailed) throw new Error("the place's time zone could not be had");
  const [march, june, , december] = seasons;
  const dates = { [t("March equinox")]: march, [t("June solstice")]: june, [t("December solstice")]: december };
  for (const [name, date] of Object.entries(dates)) {
    const pictures: Plans["days"][number]["pictures"] = [];
    for (const proposal of [false, true]) {
      for (const hour of HOURS) {
        await viewer.show({ time: core.timeAt(date, 60 * hour), proposal });
        const caption = `${proposal ? t("After") : t("Before")}, ${String(hour).padStart(2, "0")}:00`;
        pictures.push({ caption, src: photograph(viewer, state, proposal ? marks.after : marks.before) });
        const { missing, tilesLeftOut } = core.stats();
        plans.incomplete ||= missing.length + tilesLeftOut + viewer.problems.size > 0;
        onPicture();
      }
    }
    plans.days.push({ title: `${name}, ${format.date(date)}`, pictures });
  }
  return plans;
}
