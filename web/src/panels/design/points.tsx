import type { App } from "../../app/app";
import { Question } from "../../app/question";
import type { Point } from "../../bridge/core";
import * as format from "../../format";
import { saveFile, showError } from "../../page";
import type { MarkedPoint, Scene } from "../../state";
import { bothSides } from "../../study/caster";
import type { Table as PointsTable } from "../../study/results";
import { AnswerResult, AnswerStatus, useAnswer } from "../../ui/answer";
import { Button, IconButton } from "../../ui/button";
import { TextField } from "../../ui/fields";
import { Note, Row, Table } from "../../ui/parts";
import { t } from "../../words";
import { change, freshName, markPoint, removePoint } from "../../work/edits";
import { Caveats } from "../caveats";

type TableRow = PointsTable["points"][number];

const figures = new Question<{ table: PointsTable; scene: Scene; today: string }>();

export function markPosition(app: App, position: Omit<MarkedPoint, "name">): void {
  const scene = app.store.scene.value;
  app.edit(markPoint(scene, { ...position, name: freshName(scene, (n) => t("Point {n}", { n })) }));
}

function startMarking(app: App): void {
  const mark = async (point: Point) => {
    const picked = await app.caster.pick(app.core.rayAt(...point));
    if (picked) markPosition(app, picked.position);
  };
  app.tool.value = {
    hint: t("Click each window, roof or place to mark."),
    click: (point) => mark(point).catch(showError),
    finish() {
      app.tool.value = undefined;
    },
  };
}

export const TABLE_HEADS = [t("Point"), t("Before"), t("After"), t("Lost")];

export function rowFigures({ before, after, lost }: TableRow, thresholdHours: number): string[] {
  const side = (hours: number | null) => (hours === null ? t("not there") : format.duration(hours, thresholdHours));
  return [side(before), side(after), lost === null ? "–" : format.duration(lost)];
}

/** A point's figures go by where it is, whatever its name and its place in the list. */
function placeOf(point: MarkedPoint): string {
  return JSON.stringify({ ...point, name: "" });
}

function PointsFigures({ app }: { app: App }) {
  const { store, caster } = app;
  const scene = store.scene.value;
  const today = store.date.value;
  const places = scene.points.map(placeOf);
  const given = ["table", places.join(), scene.study.from ?? today, ...bothSides(scene)];
  const answer = useAnswer(figures, given, async (progress) => ({ ...(await caster.table(progress)), scene, today }));
  const answered = answer.result?.scene.points.map(placeOf) ?? [];
  const rows = scene.points.map((point, index) => {
    const row = answer.result?.table.points[answered.indexOf(placeOf(point))];
    const rename = (name: string, gesture: unknown) =>
      store.edit(change(store.scene.value, "points", index, { name }), gesture);
    const remove = () => app.edit(removePoint(store.scene.value, index));
    return [
      <div key="name" class="point-name">
        <TextField class="unlabelled" label={t("Name")} value={point.name} write={rename} />
        <IconButton icon="bin" label={t("Delete")} onPress={remove} />
      </div>,
      ...(row ? rowFigures(row, scene.study.threshold) : ["…", "…", "…"]),
    ];
  });
  return (
    <>
      <div class="result" aria-busy={!answer.fresh}>
        <Table class="points" heads={TABLE_HEADS} rows={rows} />
      </div>
      <AnswerStatus answer={answer} cancel={() => caster.cancel()} />
      <AnswerResult answer={answer}>
        {(result) => (
          <>
            <Note>
              {t("Hours of sun a day: {period}.", { period: format.period(result.scene.study, result.today) })}
            </Note>
            <Caveats data={result.table.data} />
          </>
        )}
      </AnswerResult>
    </>
  );
}

export function Points({ app }: { app: App }) {
  const hasPoints = app.store.scene.value.points.length > 0;
  const saveCsv = async () => saveFile("gnomon-points.csv", new Blob([(await app.caster.table()).csv]));
  return (
    <>
      <Row>
        <Button onPress={() => startMarking(app)}>{t("Mark points")}</Button>
        {hasPoints && <Button onPress={saveCsv}>CSV</Button>}
        {hasPoints && <Button onPress={() => app.edit({ fields: { points: [] } })}>{t("Clear")}</Button>}
      </Row>
      {hasPoints && <PointsFigures app={app} />}
    </>
  );
}
