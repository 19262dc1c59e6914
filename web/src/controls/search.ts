import type { App } from "../app";
import * as format from "../format";
import { create, element, smoothly } from "../page";
import type { Player } from "../tour/player";
import { locale, t } from "../words";
import { connectViews } from "./views";

/** An answer of the server's. */
interface Found {
  name: string;
  country: string;
  lon: number;
  lat: number;
  height: number;
  distance: number;
}

const COORDINATES_DISTANCE_M = 500;

/** Looks in the list of cities at each key. The geocoder is asked only when the form is sent, which is kind to a public service. */
export function connectSearch(app: App, player: Player): void {
  const { core, config } = app;
  const [form, words, list] = [
    element<HTMLFormElement>("search"),
    element<HTMLInputElement>("words"),
    element("found"),
  ];
  const countries = new Intl.DisplayNames(locale, { type: "region" });
  let [latest, offered, active] = [0, [] as Found[], -1];

  const offer = (places: Found[], remark = "") => {
    [offered, active] = [places, -1];
    const options = places.map((place, index) => {
      const detail = create(
        "small",
        {},
        /^[A-Z]{2}$/.test(place.country) ? (countries.of(place.country) ?? "") : place.country,
      );
      return create("div", { id: `found-${index}`, role: "option", onclick: () => go(place) }, place.name, " ", detail);
    });
    list.replaceChildren(...options);
    list.hidden = places.length === 0;
    words.ariaExpanded = String(!list.hidden);
    words.removeAttribute("aria-activedescendant");
    element("search-remark").textContent = remark;
  };
  const dismiss = () => {
    latest++;
    offer([]);
  };
  const go = ({ name, lon, lat, height, distance }: Found) => {
    dismiss();
    player.pause();
    app.visited = { name, lon, lat };
    words.value = name;
    core.visit({ lon, lat, height, distance }, smoothly(), true);
    element("globe").focus({ focusVisible: false } as FocusOptions);
  };
  const find = async (sent: boolean) => {
    const [mine, q] = [++latest, words.value.trim()];
    const readings = core.coordinates(q);
    const orders = readings.length > 1 ? [t("latitude first"), t("longitude first")] : [""];
    let places = readings.map(
      (place, i): Found => ({
        ...place,
        name: format.coordinates(place),
        country: orders[i] ?? "",
        distance: COORDINATES_DISTANCE_M,
      }),
    );
    let remark = config.exported ? t("Only coordinates can be found here.") : t("No such place was found.");
    if (q && places.length === 0 && !config.exported) {
      if (sent) offer(offered, t("Searching…"));
      const lang = new URLSearchParams(location.search).get("lang");
      const online = sent && config.online && { online: "1", ...(lang && { lang }) };
      places = await fetch(`search?${new URLSearchParams({ q, ...online })}`)
        .then((response): Promise<Found[]> => response.json())
        .catch(() => {
          remark = t("The search service did not answer. Try again soon.");
          return [];
        });
    }
    if (mine !== latest) return;
    const [first] = places;
    const certain = places.length === 1 || (readings.length === 0 && !config.online);
    if (sent && first && certain) go(first);
    else offer(places, sent && !first ? remark : "");
  };

  element("finder").hidden = false;
  words.oninput = () => find(false);
  words.onblur = dismiss;
  list.onpointerdown = (event) => event.preventDefault(); // the field keeps the focus
  words.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") dismiss();
    if (!step || offered.length === 0) return;
    event.preventDefault();
    active = (Math.max(active, step > 0 ? -1 : 0) + step + offered.length) % offered.length;
    for (const [index, option] of [...list.children].entries()) option.ariaSelected = String(index === active);
    words.setAttribute("aria-activedescendant", `found-${active}`);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const chosen = offered[active];
    if (chosen) go(chosen);
    else find(true);
  };
  connectViews(app, player);
}
