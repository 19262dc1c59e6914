/** The bar that plays and scrubs a tour, and its caption. */

import { useEffect } from "preact/hooks";
import { app } from "../app/app";
import { embedded } from "../page";
import * as narrator from "../tour/narrator";
import * as player from "../tour/player";
import { IconButton } from "../ui/button";
import { t, translated } from "../words";

const KEY_STEPS_S: Record<string, number> = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function Wave() {
  const { peaks = [], duration = 0 } = narrator.narration.value ?? {};
  const x = (i: number) => ((1000 * i * duration) / peaks.length / player.duration.value).toFixed(1);
  return (
    <svg id="wave" viewBox="0 -1 1000 2" preserveAspectRatio="none" aria-hidden="true">
      <path d={`M0 0H1000${peaks.map((peak, i) => `M${x(i)} ${-peak}V${peak}`).join("")}`} />
    </svg>
  );
}

function StopMarks() {
  return (
    <div id="stops">
      {player.stops.value.map(({ at }) => (
        <i style={{ left: `${(100 * at) / player.duration.value}%` }} />
      ))}
    </div>
  );
}

function Slider() {
  const seconds = player.seconds.value;
  const text = `${minutesAndSeconds(seconds)} / ${minutesAndSeconds(player.duration.value)}`;
  const move = (to: number) => (app.panel.value?.name === "tour" ? player.scrub(to) : player.seek(to));
  const press = (event: KeyboardEvent) => {
    const stepS = KEY_STEPS_S[event.key];
    if (!stepS) return;
    event.preventDefault();
    move(Math.max(0, seconds + stepS));
  };
  return (
    <>
      <div class="slider">
        <Wave />
        <StopMarks />
        <input
          id="tour-seconds"
          type="range"
          min={0}
          max={player.duration.value}
          step="any"
          value={seconds}
          aria-label={t("Time in the tour")}
          aria-valuetext={text}
          onInput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
          onKeyDown={press}
        />
      </div>
      <span id="tour-clock">{text}</span>
    </>
  );
}

function Bar() {
  const { narration } = app.scene.tour;
  useEffect(() => {
    narrator.load();
  }, [narration]);
  useEffect(
    () => () => {
      player.interrupt();
      if (!app.store.scene.peek().tour.narration) narrator.load(); // to unload the removed narration
    },
    [],
  );
  const close = () => {
    app.leaveView();
    player.offered.value = false;
    if (app.panel.value?.name === "tour") app.open();
  };
  const isPlaying = player.playing.value;
  return (
    <div id="tour-bar" class="card bar">
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? t("Pause") : t("Play the tour")}
        onPress={() => (isPlaying ? player.pause() : player.play())}
      />
      <Slider />
      {!embedded && <IconButton icon="close" label={t("Close the tour")} onPress={close} />}
    </div>
  );
}

export function TourBar() {
  const { stops, narration } = app.scene.tour;
  const isWanted = player.offered.value || app.panel.value?.name === "tour";
  return isWanted && (stops.length > 0 || narration) ? <Bar /> : null;
}

export function Caption() {
  return (
    <p id="caption" aria-live="polite">
      {translated(player.caption.value) || null}
    </p>
  );
}
