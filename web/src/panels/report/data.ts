import { app } from "../../app/app";
import { resolveMarks } from "../../overlay/marks";
import { StudyWorker } from "../../study/worker";
import { withOffscreen } from "./offscreen";
import { drawPlans, PLAN_COUNT, PLAN_FOV, PLAN_SIDE_PX } from "./plans";

export type ReportData = Awaited<ReturnType<typeof gatherReportData>>;

/** Works on a copy of the state, with its own study workers and its own viewer. */
export async function gatherReportData(signal: AbortSignal, progress: (share: number) => void) {
  const state = app.core.get();
  const camera = app.core.planCamera(PLAN_FOV).place;
  let proposal = true;
  const studyWorker = new StudyWorker(() => ({ ...state, proposal }), app.config);
  signal.addEventListener("abort", () => studyWorker.close());
  const unlessAborted = async <T>(answer: Promise<T>) => {
    const result = await answer;
    signal.throwIfAborted();
    return result;
  };
  try {
    // The report of the study's central point, at the state's time.
    const { report: middle } = await unlessAborted(studyWorker.point({ lon: camera.lon, lat: camera.lat }));
    const table = state.points.length > 0 ? (await unlessAborted(studyWorker.table())).table : undefined;
    const plot = state.plot ? await unlessAborted(studyWorker.plot()) : undefined;
    const after = await unlessAborted(resolveMarks(studyWorker, state));
    proposal = false;
    const before = await unlessAborted(resolveMarks(studyWorker, state));
    let images = 0;
    const onImage = () => progress(++images / PLAN_COUNT);
    const plans = await withOffscreen(PLAN_SIDE_PX, signal, (viewer) =>
      drawPlans(viewer, state, camera, { before, after }, onImage),
    );
    return { state, middle, table, plot, plans };
  } finally {
    studyWorker.close();
  }
}
