import { app } from "../app/app";
import { Computation } from "../app/computation";
import { TEAL } from "../overlay/painter";
import { drawOutline } from "../study/outline";
import { comparisonInputs } from "../study/worker";
import { AnswerResult, AnswerStatus, useAnswer } from "../ui/answer";
import { Button } from "../ui/button";
import { Choice, Segments } from "../ui/fields";
import { Note, Row, Section } from "../ui/parts";
import { t } from "../words";
import { hasProposal } from "../work/edits";
import { Caveats } from "./caveats";
import type { Panel } from "./panel";
import { Period } from "./period";
import { type PlotAnswer, PlotTable } from "./plot-table";

const figures = new Computation<PlotAnswer>();

function drawPlot() {
  drawOutline(
    TEAL,
    (point) => app.pick(point),
    (outline, corners) => {
      const on = corners.every(({ surface }) => surface === "roof") ? "roofs" : "ground";
      app.edit({ plot: { outline, on } });
    },
  );
}

function PlotFigures() {
  const { scene } = app;
  const answer = useAnswer(
    figures,
    [scene.plot, app.store.time.value, ...comparisonInputs(scene)],
    async (progress) => ({
      scene,
      moment: app.store.day.peek().clock,
      plot: await app.studyWorker.plot(progress),
    }),
  );
  return (
    <>
      <AnswerStatus answer={answer} />
      <AnswerResult answer={answer}>
        {(result) => (
          <>
            <PlotTable {...result} />
            <Caveats data={result.plot.data} />
          </>
        )}
      </AnswerResult>
    </>
  );
}

function MapBody() {
  const { scene } = app;
  const { plot, view } = scene;
  return (
    <>
      <Segments
        label={t("Sun map")}
        choices={{ shaded: t("Shadows"), hours: t("Sun hours"), lost: t("Hours lost") }}
        value={view}
        write={(chosen) => app.store.set({ view: chosen })}
      />
      {view === "lost" && !hasProposal(scene) && <Note>{t("Nothing is lost until there is a proposal.")}</Note>}
      <Period />
      <Section title={t("Plot")}>
        {!plot && <p>{t("Outline a garden, a yard or a roof to measure its sun.")}</p>}
        <Row>
          <Button onPress={drawPlot}>{t("Draw a plot")}</Button>
          {plot && <Button onPress={() => app.edit({ plot: null })}>{t("Clear")}</Button>}
        </Row>
        {plot && (
          <Choice
            label={t("Lies on")}
            choices={{ ground: t("The ground"), roofs: t("Roofs") }}
            value={plot.on}
            write={(on) => app.edit({ plot: { on } })}
          />
        )}
        {plot && <PlotFigures />}
      </Section>
    </>
  );
}

export const mapPanel: Panel = {
  name: "map",
  title: t("Sun map"),
  icon: "map",
  needs: ["map"],
  Body: MapBody,
  paint() {}, // the sun's paths would hide the map
};
