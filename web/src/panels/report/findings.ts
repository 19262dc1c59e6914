import type { App } from "../../app/app";
import { resolveMarks } from "../../picture/marks";
import type { State } from "../../state";
import { Caster } from "../../study/caster";
import type { PlotResult, Report, Table } from "../../study/results";
import { withOffscreen } from "./offscreen";
import { drawPlans, firstCamera, PLAN_COUNT, PLAN_SIDE_PX, type Plans } from "./plans";

/** All that a report says. */
export interface Findings {
  state: State;
  /** That of the middle of the study, at the state's time. */
  middle: Report;
  table: Table | undefined;
  plot: PlotResult | undefined;
  plans: Plans;
}

/** Works on a copy of the state, with a ray caster and a viewer of its own. */
export async function gatherFindings(
  app: App,
  signal: AbortSignal,
  progress: (share: number) => void,
): Promise<Findings> {
  const state = app.core.get();
  const camera = firstCamera(app.core);
  let proposal = true;
  const caster = new Caster(() => ({ ...state, proposal }), app.config, app.files.held);
  signal.addEventListener("abort", () => caster.close());
  const unlessAborted = async <T>(answer: Promise<T>) => {
    const result = await answer;
    signal.throwIfAborted();
    return result;
  };
  try {
    const { report: middle } = await unlessAborted(caster.point({ lon: camera.lon, lat: camera.lat }));
    const table = state.points.length > 0 ? (await unlessAborted(caster.table())).table : undefined;
    const plot = state.plot ? await unlessAborted(caster.plot()) : undefined;
    const after = await unlessAborted(resolveMarks(caster, state));
    proposal = false;
    const before = await unlessAborted(resolveMarks(caster, state));
    let pictures = 0;
    const request = { state, camera, marks: { before, after }, onPicture: () => progress(++pictures / PLAN_COUNT) };
    const plans = await withOffscreen(app, PLAN_SIDE_PX, signal, (viewer) => drawPlans(viewer, request));
    return { state, middle, table, plot, plans };
  } finally {
    caster.close();
  }
}
