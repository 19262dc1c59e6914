import { useRef } from "preact/hooks";
import { app } from "../app/app";
import * as timeLapse from "../app/time-lapse";
import * as format from "../format";
import * as player from "../tour/player";
import { Button, IconButton } from "../ui/button";
import { useDraft } from "../ui/draft";
import { DATE_LIMITS } from "../ui/fields";
import { Icon } from "../ui/icon";
import { t } from "../words";
import { Events, Track } from "./daylight";

const SEASONS = [t("March equinox"), t("June solstice"), t("September equinox"), t("December solstice")];
const MENU_WIDTH_PX = 250;

/** Setting the time interrupts a tour. */
function setTime(set: () => void) {
  player.interrupt();
  set();
  app.store.refresh();
}

function showDate(date: string) {
  setTime(() => app.core.showClock(date, format.clockMinutes(app.core.day().clock), 0));
}

function DateInput() {
  const write = (date: string) => {
    if (date.length === DATE_LIMITS.min.length && date >= DATE_LIMITS.min) showDate(date);
    return null;
  };
  const { props } = useDraft({ value: app.store.date.value, write, isLive: () => true });
  return <input id="date" type="date" required aria-label={t("Date")} {...DATE_LIMITS} {...props} />;
}

function Shortcuts() {
  const menu = useRef<HTMLDivElement>(null);
  const placeMenu = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { top, right } = currentTarget.getBoundingClientRect();
    const inset = `auto auto ${innerHeight - top + 14}px ${Math.max(8, right - MENU_WIDTH_PX)}px`;
    menu.current?.style.setProperty("inset", inset);
    menu.current?.style.setProperty("--room", `${top - 20}px`);
  };
  const choice = (label: string, act: () => void) => {
    const choose = () => {
      menu.current?.hidePopover();
      act();
    };
    return (
      <Button key={label} onPress={choose}>
        {label}
      </Button>
    );
  };
  const label = t("Seasons and now");
  return (
    <>
      <button type="button" class="round" popoverTarget="dates" aria-label={label} title={label} onClick={placeMenu}>
        <Icon name="more" />
      </button>
      <div id="dates" class="card list" popover ref={menu}>
        {choice(t("Now"), () => setTime(app.core.showNow))}
        {SEASONS.map((name, quarter) => choice(name, () => showDate(app.core.day().seasons[quarter] ?? "")))}
        {choice(t("Play the year at this time"), () => setTime(() => timeLapse.play("year")))}
      </div>
    </>
  );
}

function PlayButton() {
  if (timeLapse.mode.value) return <IconButton icon="pause" label={t("Pause")} onPress={timeLapse.stop} />;
  return <IconButton icon="play" label={t("Play the day")} onPress={() => setTime(() => timeLapse.play("day"))} />;
}

function Clock() {
  const day = app.store.day.value;
  const known = app.store.placedSun.value ? t("sun placed by hand") : format.zone(day);
  const zone = day.zoneFailed ? t("{offset}, as the time zone is unknown", { offset: known }) : known;
  return (
    <>
      <p id="now">
        <b id="clock">{day.clock}</b> <small id="zone">{zone}</small>
      </p>
      <div class="slider">
        <Track day={day} />
        <input
          id="minutes"
          type="range"
          min={0}
          max={day.minutes - 1}
          value={Math.floor(day.minute)}
          aria-label={t("Time of day")}
          aria-valuetext={`${day.clock} ${zone}`}
          onInput={({ currentTarget }) => setTime(() => app.core.showMinute(currentTarget.valueAsNumber))}
        />
        <Events day={day} />
      </div>
    </>
  );
}

export function TimeBar() {
  return (
    <div id="time" class="card bar">
      <PlayButton />
      <Clock />
      <DateInput />
      <Shortcuts />
    </div>
  );
}
