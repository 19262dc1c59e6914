import { app } from "../app/app";
import { sideCaption } from "../overlay/legends";
import { globe } from "../page";
import { t } from "../words";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

/** The draggable line between two compared shadow settings, with a caption for each side. */
export function Divider() {
  const { shadows, compare, divider } = app.scene;
  if (!compare) return null;
  const moveTo = (share: number) => app.store.set({ divider: Math.min(Math.max(share, 0), 1) });
  const follow = ({ clientX }: PointerEvent) => {
    const { left, width } = globe.getBoundingClientRect();
    moveTo((clientX - left) / width);
  };
  return (
    <div
      id="divider"
      class="chrome"
      role="slider"
      tabIndex={0}
      aria-label={t("Divider")}
      aria-valuenow={Math.round(100 * divider)}
      style={{ left: `${100 * divider}%` }}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && follow(event)}
      onKeyDown={({ key }) => moveTo(divider + (KEY_STEPS[key] ?? 0))}
    >
      <span id="left-caption">{sideCaption(app.core, shadows, compare).join("\n")}</span>
      <span id="right-caption">{sideCaption(app.core, compare, shadows).join("\n")}</span>
    </div>
  );
}
