import { useSignal } from "@preact/signals";
import { app } from "../app/app";
import * as format from "../format";
import { chooseFiles, reasonOf, showNotice } from "../page";
import * as narrator from "../tour/narrator";
import * as player from "../tour/player";
import { Button, IconButton } from "../ui/button";
import { Note, Row, Section } from "../ui/parts";
import { t } from "../words";
import { borrowFiles } from "../work/files";
import { narratedBy } from "../work/importer";
import { saveScene } from "../work/scene-file";
import type { Panel } from "./panel";
import { StopList } from "./stop-list";

/** If there is a stop at the bar's time already, a new one is added this long after the last. */
const STOP_GAP_S = 6;
/** Stops that are closer than this count as being at the same time. */
const SAME_MOMENT_S = 0.5;

/** Returns the moment of the new stop. */
async function addView(): Promise<number> {
  player.pause();
  const { camera, time, proposal } = app.core.get();
  const barS = Number(player.seconds.value.toFixed(2));
  const isFree = (at: number) => player.stops.value.every((stop) => Math.abs(stop.at - at) >= SAME_MOMENT_S);
  const lastS = player.stops.value.at(-1)?.at ?? 0;
  const wantedS = isFree(barS) ? barS : lastS + STOP_GAP_S;
  const snappedS = await narrator.snapped(wantedS);
  const at = isFree(snappedS) ? snappedS : wantedS;
  app.edit({ tour: { stops: [...player.stops.value, { at, camera, time, proposal, caption: "" }] } });
  player.seconds.value = at;
  player.claimView();
  return at;
}

function chooseNarration() {
  chooseFiles(".mp3,audio/mpeg", ([file]) => {
    if (!file) return;
    const narrate = async (folder: string) => app.edit(await narratedBy(folder + file.name));
    borrowFiles(new Map([[file.name, file]]), narrate).catch((error: unknown) =>
      showNotice(t("{name} was not added: {reason}.", { name: file.name, reason: reasonOf(error) })),
    );
  });
}

function TourBody() {
  const { stops, narration } = app.scene.tour;
  const addedAt = useSignal<number>();
  const add = async () => {
    addedAt.value = await addView();
  };
  const removeNarration = () => app.edit({ tour: { narration: null } });
  return (
    <>
      {stops.length === 0 && (
        <p>{t("Set the view and the time, then add a stop. The tour glides from each stop to the next.")}</p>
      )}
      <StopList addedAt={addedAt} />
      <Row>
        <Button class="primary" onPress={add}>
          {t("Add this view as a stop")}
        </Button>
        {stops.length > 0 && <Button onPress={() => app.edit({ tour: { stops: [] } })}>{t("Clear")}</Button>}
      </Row>
      <Note>
        {t("A stop is added where the tour bar stands. A view that you have set up stays while you move the bar.")}
      </Note>
      <Section title={t("Narration")}>
        <Row>
          <Button onPress={chooseNarration}>{t("Choose an MP3")}</Button>
          {narration && <span class="note">{format.fileName(narration)}</span>}
          {narration && <IconButton icon="bin" label={t("Remove the narration")} onPress={removeNarration} />}
        </Row>
        <Note>{t("A stop snaps to the nearest pause in the speech.")}</Note>
      </Section>
      <Row>
        <Button onPress={saveScene}>{t("Save as a scene file")}</Button>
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
