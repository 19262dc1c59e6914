/** The bar at the top of the page, which is there before any script. */
import { effect } from "@preact/signals";
import { app } from "../app/app";
import { element } from "../page";

/** The share of the bar that the viewer's own download takes, before any tile. */
const DOWNLOAD_SHARE = 0.5;

function showProgress(share: number) {
  const bar = element("progress");
  bar.style.setProperty("--share", String(share));
  bar.ariaValueNow = (100 * share).toFixed(0);
}

export async function watchDownload(response: Response) {
  const reader = response.clone().body?.getReader();
  const next = () => reader?.read().catch(() => undefined);
  for (let bytes = 0, part = await next(); part?.value; part = await next()) {
    bytes += part.value.length;
    showProgress((DOWNLOAD_SHARE * bytes) / Number(document.body.dataset.viewerBytes));
  }
}

export function watchTiles() {
  let share = DOWNLOAD_SHARE;
  let heldBefore = 0;
  effect(() => {
    const { frames, tiles, tilesLoading } = app.store.stats.value;
    const loading = tilesLoading > 0 || frames === 0;
    // Each tile may lead to requests for its children, so the estimate allows for tiles that are not yet known.
    const arrived = Math.max(tiles - heldBefore, 0);
    share = loading ? Math.max(share, arrived / (arrived + 2 * tilesLoading + 10)) : 0;
    if (!loading) heldBefore = tiles;
    showProgress(loading ? share : 1);
    const { dataset } = document.body;
    const phase = loading ? "loading" : "ready";
    if (dataset.phase !== "failed" && dataset.phase !== phase) dataset.phase = phase;
  });
}
