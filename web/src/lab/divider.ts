import { element } from "../page";
import type { Gnomon, Shadows, State } from "../state";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

function caption({ technique, filter, soft }: Shadows): string {
  if (technique === "raytraced") return soft ? "raytraced · soft" : technique;
  return `${technique} · ${filter}`;
}

/** Wires up the line between two settings, and returns what brings it up to date. */
export function connectDivider(gnomon: Gnomon): (state: State) => void {
  const divider = element("divider");
  const moveTo = (share: number) => gnomon.set({ divider: Math.min(Math.max(share, 0), 1) });
  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    if (divider.hasPointerCapture(event.pointerId)) moveTo(event.clientX / innerWidth);
  };
  divider.onkeydown = ({ key }) => {
    const step = KEY_STEPS[key];
    if (step) moveTo(gnomon.get().divider + step);
  };
  return ({ shadows, compare, divider: share }) => {
    divider.hidden = !compare;
    if (!compare) return;
    divider.style.left = `${100 * share}%`;
    divider.ariaValueNow = (100 * share).toFixed(0);
    element("left-caption").textContent = caption(shadows);
    element("right-caption").textContent = caption(compare);
  };
}
