// The script of embed.html. `make build` compiles it to garden.js.
import type { GnomonGlobeElement } from "../web/src/embed/protocol";

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const street = byId<GnomonGlobeElement>("street");
const say = (text: string) => byId("answer").replaceChildren(text);

byId("build").onclick = () =>
  street.addBuilding({
    name: "Tower",
    height: 48,
    footprint: [
      [-122.44642, 37.7701],
      [-122.4461, 37.77014],
      [-122.44614, 37.77036],
      [-122.44646, 37.77032],
    ],
  });
byId("clear").onclick = () => street.set({ buildings: [] });

street.addEventListener("click", async ({ detail: { ground } }) => {
  if (!ground) return;
  const { sunHours, date } = await street.sun({ lon: ground.lon, lat: ground.lat });
  say(`${sunHours.toFixed(1)} hours of sun on ${date}.`);
});
street.addEventListener("error", ({ detail }) => say(detail.message));
