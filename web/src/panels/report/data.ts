import { app } from "../../app/app";
import { resolveMarks } from "../../overlay/marks";
import type { State } from "../../state";
import type { PlotResult, Report, Table } from "../../study/results";
import { StudyWorker } from "../../study/worker";
import { withOffscreen } from "./offscreen";
import { drawPlans, PLAN_COUNT, PLAN_FOV, PLAN_SIDE_PX, type Plans } from "./plans";

/** The content of a report. */
export interface ReportData {
  state: State;
  /** The report of the study's central point, at the state's time. */
  middle: Report;
  table: Table | undefined;
  plot: PlotResult | undefined;
  plans: Plans;
}

/** Works on a copy of the state, with its own study workers and its own viewer. */
export async function gatherReportData(signal: AbortSignal, progress: (share: number) => void): Promise<ReportData> {
  const state = app.core.get();
  const camera = app.core.planCamera(PLAN_FOV).place;
  let proposal = true;
  const studyWorker = new StudyWorker(() => ({ ...state, proposal }), app.config, app.files.held);
  signal.addEventListener("abort", () => studyWorker.close());
  const unlessAborted = async <T>(answer: Promise<T>) => {
    const result = await answer;
    signal.throwIfAborted();
    return result;
  };
  try {
    const { report: middle } = await unlessAborted(studyWorker.point({ lon: camera.lon, lat: camera.lat }));
    const table = state.points.length > 0 ? (await unlessAborted(studyWorker.table())).table : undefined;
    const plot = state.plot ? await unlessAborted(studyWorker.plot()) : undefined;
    const after = await unlessAborted(resolveMarks(studyWorker, state));
    proposal = false;
    const before = await unlessAborted(resolveMarks(studyWorker, state));
    let images = 0;
    const request = { state, camera, marks: { before, after }, onImage: () => progress(++images / PLAN_COUNT) };
    const plans = await withOffscreen(PLAN_SIDE_PX, signal, (viewer) => drawPlans(viewer, request));
    return { state, middle, table, plot, plans };
  } finally {
    studyWorker.close();
  }
}
