import type { App } from "../../app/app";
import { Question } from "../../app/question";
import * as format from "../../format";
import { type Scene, SPOT_RANGES, type Spot } from "../../state";
import { obstacles } from "../../study/caster";
import type { Report } from "../../study/results";
import { AnswerResult, AnswerStatus, useAnswer } from "../../ui/answer";
import { Button } from "../../ui/button";
import { binder, NumberField, Segments } from "../../ui/fields";
import { Grid, Note, Row, Section } from "../../ui/parts";
import { t } from "../../words";
import { proposes } from "../../work/edits";
import { DataNote } from "../caveats";
import { markPosition } from "../design/points";
import type { Panel } from "../panel";
import { chooseSpot, saveHorizon, saveYear, standAt } from "./actions";
import { DayFigures, Energy, YearFigures } from "./figures";

const dayQuestion = new Question<{ report: Report; scene: Scene }>();
const yearQuestion = new Question<{ report: Report }>();

function sideOf(scene: Scene): string {
  if (!proposes(scene)) return "";
  return scene.proposal ? t("of sun, after the proposal") : t("of sun, before the proposal");
}

/** The command that gives the same answer, from the same data. */
function commandFor({ lon, lat, height, date, energy }: Report, scene: Scene): string {
  const panel = energy.tilt > 0 ? ` --tilt ${energy.tilt} --azimuth ${energy.azimuth}` : "";
  const hasOwn = proposes(scene) || scene.edits.length + scene.models.length > 0;
  const file = hasOwn ? " --scene gnomon-scene.json" : "";
  return `gnomon sun --at=${lon},${lat} --height=${height} --date ${date}${panel}${file}`;
}

function PanelFields({ app: { store }, spot }: { app: App; spot: Spot }) {
  const bind = binder(spot, (partial, gesture) => store.edit({ fields: { spot: partial } }, gesture), SPOT_RANGES);
  return (
    <Grid>
      <NumberField label={t("Tilt (°)")} {...bind("tilt")} />
      <NumberField label={t("Facing (°)")} {...bind("azimuth")} range={[0, 360]} />
      <NumberField label={t("Raised (m)")} {...bind("above")} range={[0, 1000]} />
    </Grid>
  );
}

function Actions({ app, spot }: { app: App; spot: Spot }) {
  const { tilt: _tilt, azimuth: _azimuth, ...position } = spot;
  return (
    <Row>
      <Button onPress={() => standAt(app, spot)}>{t("Stand here")}</Button>
      {app.options.controls.has("design") && (
        <Button onPress={() => markPosition(app, position)}>{t("Mark this point")}</Button>
      )}
      <Button onPress={() => app.edit({ fields: { spot: null } })}>{t("Clear")}</Button>
    </Row>
  );
}

function SpotBody({ app, spot }: { app: App; spot: Spot }) {
  const { store, caster } = app;
  const scene = store.scene.value;
  const date = store.date.value;
  const given = [`${spot.lon},${spot.lat}`, spot, ...Object.values(obstacles(scene))];
  const day = useAnswer(dayQuestion, [...given, date], async () => ({ ...(await caster.point(spot)), scene }));
  const year = useAnswer(yearQuestion, [...given, date.slice(0, 4)], () => caster.point({ ...spot, year: true }));
  const cancel = () => caster.cancel();
  return (
    <>
      {proposes(scene) && (
        <Segments
          label={t("Before and after")}
          choices={{ before: t("Before"), after: t("After") }}
          value={scene.proposal ? "after" : "before"}
          write={(side) => store.set({ proposal: side === "after" })}
        />
      )}
      <AnswerStatus answer={day} cancel={cancel} />
      <AnswerResult answer={day}>
        {(result) => <DayFigures report={result.report} side={sideOf(result.scene)} />}
      </AnswerResult>
      <Actions app={app} spot={spot} />
      <Section title={t("Solar panel")}>
        <PanelFields app={app} spot={spot} />
        <AnswerResult answer={day}>
          {({ report }) => <Energy title={t("Clear-sky energy that day")} totals={report} />}
        </AnswerResult>
      </Section>
      <Section title={t("The year")}>
        <AnswerStatus answer={year} cancel={cancel} />
        <AnswerResult answer={year}>{({ report }) => report.year && <YearFigures year={report.year} />}</AnswerResult>
      </Section>
      <Section title={t("Download")}>
        <Row>
          <Button onPress={() => saveYear(app, spot, "csv")}>CSV</Button>
          <Button onPress={() => saveYear(app, spot, "json")}>JSON</Button>
          <Button onPress={() => saveHorizon(app, spot)}>{t("PVGIS horizon")}</Button>
        </Row>
      </Section>
      <AnswerResult answer={day}>
        {(result) => (
          <>
            <Note>{format.zoneAt(result.report)}</Note>
            <DataNote data={result.report.data} />
            <code class="note">{commandFor(result.report, result.scene)}</code>
          </>
        )}
      </AnswerResult>
    </>
  );
}

function PointBody({ app }: { app: App }) {
  const { spot } = app.store.scene.value;
  if (spot) return <SpotBody app={app} spot={spot} />;
  return <p>{t("Click the ground, a roof or a wall to see how long the sun shines there.")}</p>;
}

export const pointPanel: Panel = {
  name: "point",
  title: t("Sun here"),
  icon: "point",
  needs: ["point"],
  Body: PointBody,
  click: chooseSpot,
};
