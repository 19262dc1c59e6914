/** The credits, the scale, and the height under the pointer. */
import { app } from "../app/app";
import * as format from "../format";
import { controls } from "../options";
import { credits } from "../overlay/legends";
import { t } from "../words";
import { pointer } from "./pointer";

const MAX_SCALE_PX = 90;

function Readout() {
  const { core } = app;
  if (app.store.frames.value === 0) return null;
  const { at, isTouch } = pointer.value ?? {};
  const ground = at && !isTouch ? core.groundAt(...at) : core.groundAt(0, 0);
  const [lengthM, share] = core.scaleBar(MAX_SCALE_PX / innerWidth);
  return (
    <p id="readout" hidden={!ground && !lengthM}>
      <span id="height">{ground && t("Ground {height} m", { height: format.number(ground.height) })}</span>
      <span id="scale" style={{ width: `${share * innerWidth}px` }} hidden={!lengthM}>
        {format.length(lengthM)}
      </span>
    </p>
  );
}

export function Footer() {
  return (
    <div id="margin">
      <p id="credits">{credits(app.config)}</p>
      {controls.has("navigation") && <Readout />}
    </div>
  );
}
