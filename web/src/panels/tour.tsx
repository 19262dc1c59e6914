import type { App } from "../app/app";
import * as format from "../format";
import { chooseFiles, showError } from "../page";
import type { Stop } from "../state";
import { Button, IconButton } from "../ui/button";
import { NumberField, TextArea } from "../ui/fields";
import { Note, Row, Section } from "../ui/parts";
import { t } from "../words";
import { addStop, changeStop, removeStop } from "../work/edits";
import { saveScene } from "../work/scene-file";
import type { Panel } from "./panel";

/** A stop that is added with the bar at rest on another comes this long after the last. */
const STOP_GAP_S = 6;
/** Stops that are closer than this are at one moment. */
const SAME_MOMENT_S = 0.5;
/** As long as the way to a stop takes. */
const LEG_S = 3;

async function addView(app: App): Promise<void> {
  const { player } = app;
  player.pause();
  const { camera, time, proposal } = app.core.get();
  const barS = Number(player.seconds.value.toFixed(2));
  const isFree = (at: number) => player.stops.value.every((stop) => Math.abs(stop.at - at) >= SAME_MOMENT_S);
  const lastS = player.stops.value.at(-1)?.at ?? 0;
  const wantedS = isFree(barS) ? barS : lastS + STOP_GAP_S;
  const snappedS = await player.narrator.snapped(wantedS);
  const at = isFree(snappedS) ? snappedS : wantedS;
  app.edit(addStop(app.store.scene.value, { at, camera, time, proposal, caption: "" }));
  player.seconds.value = at;
  player.claimView();
}

function chooseNarration(app: App): void {
  const narrate = async (url: string) =>
    app.edit({ fields: { tour: { narration: await app.files.keep(url, false) } } });
  chooseFiles(".mp3,audio/mpeg", ([file]) => {
    if (file) app.files.borrow(new Map([[file.name, file]]), (folder) => narrate(folder + file.name)).catch(showError);
  });
}

function StopItem({ app, stop, index }: { app: App; stop: Stop; index: number }) {
  const { player, store } = app;
  const n = index + 1;
  const change = (partial: Partial<Stop>, gesture?: unknown) =>
    store.edit(changeStop(store.scene.value, index, partial), gesture);
  const show = () => {
    const nextS = player.stops.value[index + 1]?.at ?? Number.POSITIVE_INFINITY;
    player.seek(Math.min(stop.at + (index > 0 ? LEG_S : 0), nextS - 0.01));
  };
  const move = (at: number) => {
    if (!player.narrator.narration.value) return change({ at });
    return player.narrator.snapped(at).then((snapped) => change({ at: snapped }), showError);
  };
  const remove = () => app.edit(removeStop(store.scene.value, index));
  return (
    <li>
      <Row>
        <Button onPress={show}>{t("Stop {n}", { n })}</Button>
        <NumberField class="inline" label={t("At (s)")} range={[0, 86400]} value={stop.at} write={move} />
        <IconButton icon="bin" label={t("Delete stop {n}", { n })} onPress={remove} />
      </Row>
      <TextArea
        label={t("Caption of stop {n}", { n })}
        placeholder={t("Caption")}
        value={stop.caption}
        write={(caption, gesture) => change({ caption }, gesture)}
      />
    </li>
  );
}

/** A stop keeps its fields, and so the focus, when a new time moves it up or down the list. */
function keysOf(stops: Stop[]): string[] {
  const views = stops.map(({ camera, time }) => JSON.stringify([camera, time]));
  return views.map((view, index) => `${view} ${views.slice(0, index).filter((other) => other === view).length}`);
}

function TourBody({ app }: { app: App }) {
  const { stops, narration } = app.store.scene.value.tour;
  const keys = keysOf(stops);
  const removeNarration = () => app.edit({ fields: { tour: { narration: null } } });
  return (
    <>
      {stops.length === 0 && (
        <p>{t("Set the view and the time, then add a stop. The tour glides from each stop to the next.")}</p>
      )}
      <ol class="stops">
        {stops.map((stop, index) => (
          <StopItem key={keys[index]} app={app} stop={stop} index={index} />
        ))}
      </ol>
      <Row>
        <Button class="primary" onPress={() => addView(app)}>
          {t("Add this view as a stop")}
        </Button>
        {stops.length > 0 && (
          <Button onPress={() => app.edit({ fields: { tour: { stops: [] } } })}>{t("Clear")}</Button>
        )}
      </Row>
      <Note>
        {t("A stop is added where the tour bar stands. A view that you have set up stays while you move the bar.")}
      </Note>
      <Section title={t("Narration")}>
        <Row>
          <Button onPress={() => chooseNarration(app)}>{t("Choose an MP3")}</Button>
          {narration && <span class="note">{format.fileName(narration)}</span>}
          {narration && <IconButton icon="bin" label={t("Remove the narration")} onPress={removeNarration} />}
        </Row>
        <Note>{t("A stop snaps to the nearest pause in the speech.")}</Note>
      </Section>
      <Row>
        <Button onPress={() => saveScene(app)}>{t("Save as a scene file")}</Button>
      </Row>
    </>
  );
}

export const tourPanel: Panel = {
  name: "tour",
  title: t("Tour"),
  icon: "tour",
  needs: ["tour", "menu"],
  Body: TourBody,
};
