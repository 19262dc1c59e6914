import type { App } from "../app";
import { element } from "../page";
import type { Stats } from "../state";
import { locale, t, translated } from "../words";

/** The share of the bar that the viewer's own download takes, before any tile. */
const DOWNLOAD_SHARE = 0.5;

function showProgress(share: number): void {
  const bar = element("progress");
  bar.style.setProperty("--share", String(share));
  bar.ariaValueNow = (100 * share).toFixed(0);
}

export async function watchDownload(response: Response): Promise<void> {
  const reader = response.clone().body?.getReader();
  const next = () => reader?.read().catch(() => undefined);
  for (let bytes = 0, part = await next(); part?.value; part = await next()) {
    bytes += part.value.length;
    showProgress((DOWNLOAD_SHARE * bytes) / Number(document.body.dataset.viewerBytes));
  }
}

export function credits({ credits: lines }: App["config"]): string {
  return lines.map(translated).join(" · ");
}

function gapsText(missing: Stats["missing"], tilesLeftOut: number): string {
  if (missing.length > 0) {
    const kinds = new Intl.ListFormat(locale).format(missing.map((kind) => t(kind)));
    return t("Some {kinds} did not load, so the picture and its shadows may be incomplete. Trying again.", { kinds });
  }
  return tilesLeftOut > 0
    ? t("The view holds more than fits in memory, so some shadows are missing. Move closer.")
    : "";
}

/** Shows how far the tiles have got, what is missing, and the credits. */
export function connectStatus(app: App): void {
  const { config, core } = app;
  const coarseNotice = element("coarse");
  element("credits").textContent = credits(config);
  coarseNotice.onclick = () => coarseNotice.remove();
  element("coarse-remedy").hidden = Boolean(config.exported);

  let [share, heldBefore] = [DOWNLOAD_SHARE, 0];
  const show = () => {
    const { frames, tiles, tilesLoading, tilesLeftOut, missing, coarse } = core.stats();
    const loading = tilesLoading > 0 || frames === 0;
    // Each tile may ask for more, so the bar counts on a few that it has not heard of.
    const arrived = Math.max(tiles - heldBefore, 0);
    share = loading ? Math.max(share, arrived / (arrived + 2 * tilesLoading + 10)) : 1;
    showProgress(share);
    if (!loading) [share, heldBefore] = [0, tiles];
    if (document.body.dataset.phase !== "failed") document.body.dataset.phase = loading ? "loading" : "ready";

    const gaps = gapsText(missing, tilesLeftOut);
    element("missing").hidden = gaps === "";
    if (element("missing").textContent !== gaps) element("missing").textContent = gaps;
    coarseNotice.hidden = !coarse || config.online;
  };
  app.movers.push(show);
  app.frameWatchers.push(() => document.body.dataset.phase === "loading" && show());
}
