import type { App } from "../app";
import { iconButton } from "../controls/fields";
import { icon } from "../icons";
import { embedded } from "../options";
import { create, element } from "../page";
import { t, translated } from "../words";
import type { Player } from "./player";

function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** The bar that plays and scrubs a tour, and its caption. */
export function connectTourBar(app: App, player: Player): void {
  const [bar, slider, wave] = [element("tour-bar"), element<HTMLInputElement>("tour-seconds"), element("wave")];
  // A tour is offered from when it arrives until it is closed.
  let [offered, hadStops] = [false, false];
  const play = iconButton("play", t("Play the tour"), () => (player.playing ? player.pause() : player.play()));
  bar.prepend(play);
  const close = () => {
    offered = false;
    player.close();
    if (app.panel === "tour") app.open(undefined);
  };
  if (!embedded) bar.append(iconButton("close", t("Close the tour"), close));
  slider.oninput = () => player.seek(slider.valueAsNumber);
  slider.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    player.seek(Math.max(0, player.seconds + step));
  };
  // Whoever takes hold of the globe or the time has stopped watching.
  for (const id of ["globe", "time"]) {
    for (const grasp of ["pointerdown", "wheel", "keydown"])
      element(id).addEventListener(grasp, () => player.pause(), { passive: true });
  }

  const showTime = () => {
    const text = `${minutesAndSeconds(player.seconds)} / ${minutesAndSeconds(player.duration)}`;
    Object.assign(slider, { max: player.duration, value: player.seconds, ariaValueText: text });
    element("tour-clock").textContent = text;
    const caption = bar.hidden ? "" : translated(app.state.tour.stops[player.stop]?.caption ?? "");
    if (element("caption").textContent !== caption) element("caption").textContent = caption;
  };
  player.watchers.push(showTime);
  app.watch(() => {
    const { stops, narration } = app.state.tour;
    offered ||= !hadStops && stops.length > 0;
    hadStops = stops.length > 0;
    const wanted = offered || player.playing || player.stop >= 0 || app.panel === "tour";
    bar.hidden = !wanted || (stops.length === 0 && !narration);
    if (bar.hidden) player.pause();
    showTime();
    if (bar.hidden) return;
    player.load();
    play.title = player.playing ? t("Pause") : t("Play the tour");
    if (play.ariaLabel !== play.title) play.replaceChildren(icon(player.playing ? "pause" : "play"));
    play.ariaLabel = play.title;
    const { peaks = [], duration = 0 } = player.narration ?? {};
    const x = (i: number) => ((1000 * i * duration) / peaks.length / player.duration).toFixed(1);
    wave.firstElementChild?.setAttribute(
      "d",
      `M0 0H1000${peaks.map((peak, i) => `M${x(i)} ${-peak}V${peak}`).join("")}`,
    );
    const marks = stops.map(({ at }) => {
      const mark = create("i", {});
      mark.style.left = `${(100 * at) / player.duration}%`;
      return mark;
    });
    element("stops").replaceChildren(...marks);
  });
}
