import type { App } from "../app/app";
import { Question } from "../app/question";
import { TEAL } from "../picture/sketch";
import { bothSides } from "../study/caster";
import { drawOutline } from "../study/outline";
import { AnswerResult, AnswerStatus, useAnswer } from "../ui/answer";
import { Button } from "../ui/button";
import { Choice, Segments } from "../ui/fields";
import { Note, Row, Section } from "../ui/parts";
import { t } from "../words";
import { proposes } from "../work/edits";
import { Caveats } from "./caveats";
import type { Panel } from "./panel";
import { Period } from "./period";
import { type PlotAnswer, PlotTable } from "./plot-table";

const figures = new Question<PlotAnswer>();

function drawPlot(app: App): void {
  drawOutline(
    app,
    TEAL,
    (point) => app.caster.pick(app.core.rayAt(...point)),
    (outline, corners) => {
      const on = corners.every(({ surface }) => surface === "roof") ? "roofs" : "ground";
      app.edit({ fields: { plot: { outline, on } } });
    },
  );
}

function PlotFigures({ app: { store, caster } }: { app: App }) {
  const scene = store.scene.value;
  const answer = useAnswer(figures, [scene.plot, store.time.value, ...bothSides(scene)], async (progress) => ({
    scene,
    moment: store.day.peek().clock,
    plot: await caster.plot(progress),
  }));
  return (
    <>
      <AnswerStatus answer={answer} cancel={() => caster.cancel()} />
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

function MapBody({ app }: { app: App }) {
  const scene = app.store.scene.value;
  const { plot, view } = scene;
  return (
    <>
      <Segments
        label={t("Sun map")}
        choices={{ shaded: t("Shadows"), hours: t("Sun hours"), lost: t("Hours lost") }}
        value={view}
        write={(chosen) => app.store.set({ view: chosen })}
      />
      {view === "lost" && !proposes(scene) && <Note>{t("Nothing is lost until there is a proposal.")}</Note>}
      <Period app={app} />
      <Section title={t("Plot")}>
        {!plot && <p>{t("Outline a garden, a yard or a roof to measure its sun.")}</p>}
        <Row>
          <Button onPress={() => drawPlot(app)}>{t("Draw a plot")}</Button>
          {plot && <Button onPress={() => app.edit({ fields: { plot: null } })}>{t("Clear")}</Button>}
        </Row>
        {plot && (
          <Choice
            label={t("Lies on")}
            choices={{ ground: t("The ground"), roofs: t("Roofs") }}
            value={plot.on}
            write={(on) => app.edit({ fields: { plot: { on } } })}
          />
        )}
        {plot && <PlotFigures app={app} />}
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
