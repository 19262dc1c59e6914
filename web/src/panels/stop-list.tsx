/** A tour's stops, each with its moment and its caption. */

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { app } from "../app/app";
import { isSame } from "../json";
import { showError } from "../page";
import { LEG_S, STOP_RANGES, type Stop } from "../state";
import * as narrator from "../tour/narrator";
import * as player from "../tour/player";
import { Button, IconButton } from "../ui/button";
import { NumberField, TextArea } from "../ui/fields";
import { Row } from "../ui/parts";
import { t } from "../words";
import { changed } from "../work/edits";

interface Keyed {
  key: number;
  stop: Stop;
  index: number;
}

/** Gives the stops stable keys. They have no ids, and a new time reorders them, so unchanged ones are matched first. */
function withStableKeys(stops: Stop[], before: Keyed[]): Keyed[] {
  const left = [...before];
  const take = (index: number) => (index < 0 ? undefined : left.splice(index, 1)[0]?.key);
  const unchanged = stops.map((stop) => take(left.findIndex((old) => isSame(old.stop, stop))));
  let newKey = Math.max(0, ...before.map(({ key }) => key));
  return stops.map((stop, index) => ({ stop, index, key: unchanged[index] ?? take(0) ?? ++newKey }));
}

function changeStop(index: number, partial: Partial<Stop>, gesture?: unknown) {
  return app.store.edit({ tour: { stops: changed(player.stops.value, index, partial) } }, gesture);
}

function StopItem({ stop, index }: { stop: Stop; index: number }) {
  const n = index + 1;
  const show = () => {
    const nextS = player.stops.value[index + 1]?.at ?? Number.POSITIVE_INFINITY;
    player.seek(Math.min(stop.at + (index > 0 ? LEG_S : 0), nextS - 0.01));
  };
  // The list may have changed by the time that a pause in the speech is found.
  const moveTo = (at: number) => {
    const now = player.stops.value.findIndex((other) => isSame({ ...other, caption: "" }, { ...stop, caption: "" }));
    return changeStop(now, { at });
  };
  const move = (at: number) => (narrator.narration.value ? narrator.snapped(at).then(moveTo, showError) : moveTo(at));
  const remove = () => app.edit({ tour: { stops: player.stops.value.toSpliced(index, 1) } });
  return (
    <li data-at={stop.at}>
      <Row>
        <Button onPress={show}>{t("Stop {n}", { n })}</Button>
        <NumberField class="inline" label={t("At (s)")} range={STOP_RANGES.at} value={stop.at} write={move} />
        <IconButton icon="bin" label={t("Delete stop {n}", { n })} onPress={remove} />
      </Row>
      <TextArea
        label={t("Caption of stop {n}", { n })}
        placeholder={t("Caption")}
        value={stop.caption}
        write={(caption, gesture) => changeStop(index, { caption }, gesture)}
      />
    </li>
  );
}

/** `addedAt` is the time of a stop that has just been added. Its caption takes the focus. */
export function StopList({ addedAt }: { addedAt: Signal<number | undefined> }) {
  const list = useRef<HTMLOListElement>(null);
  const shown = useRef<Keyed[]>([]);
  const isInUse = useSignal(false);
  const before = shown.current;
  const keyed = withStableKeys(player.stops.value, before);
  // Rows keep their order while one is being worked on, or the next click would land on another stop.
  const rowOf = ({ key }: Keyed) => before.findIndex((old) => old.key === key);
  const keepsOrder = isInUse.value && keyed.every((entry) => rowOf(entry) >= 0);
  shown.current = keepsOrder ? keyed.toSorted((a, b) => rowOf(a) - rowOf(b)) : keyed;

  useLayoutEffect(() => {
    list.current?.querySelector<HTMLElement>(`[data-at="${addedAt.value}"] textarea`)?.focus();
    addedAt.value = undefined;
  }, [addedAt, addedAt.value]);
  const noteFocus = (target: EventTarget | null) => {
    isInUse.value = target instanceof Node && Boolean(list.current?.contains(target));
  };
  return (
    <ol
      class="stops"
      ref={list}
      onFocusIn={({ target }) => noteFocus(target)}
      onFocusOut={({ relatedTarget }) => noteFocus(relatedTarget)}
    >
      {shown.current.map(({ key, stop, index }) => (
        <StopItem key={key} stop={stop} index={index} />
      ))}
    </ol>
  );
}
