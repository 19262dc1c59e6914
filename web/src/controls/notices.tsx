import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { app } from "../app/app";
import * as format from "../format";
import { embedded, hideNotice, notices, problems } from "../page";
import type { Stats } from "../state";
import { Button, IconButton } from "../ui/button";
import type { Parent } from "../ui/parts";
import { t, translated } from "../words";

/** Only the person who runs the server can restart it with other flags. */
const IS_OWN_SERVER = !embedded && ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

function missingDataText({ missing, tilesLeftOut }: Pick<Stats, "missing" | "tilesLeftOut">): string {
  if (missing.length > 0) {
    const kinds = format.list(missing.map((kind) => t(kind)));
    return t("Some {kinds} did not load, so the picture and its shadows may be incomplete. Trying again.", { kinds });
  }
  if (tilesLeftOut === 0) return "";
  return t("The view holds more than fits in memory, so some shadows are missing. Move closer.");
}

/** Reports a notice to a widget's host page when it appears. */
function useReported(text: string) {
  useEffect(() => {
    if (text) problems.report?.(text);
  }, [text]);
}

export function MissingData() {
  const text = useComputed(() => missingDataText(app.store.stats.value)).value;
  useReported(text);
  return (
    <p id="missing" class="notice" hidden={!text}>
      {text}
    </p>
  );
}

export function CoarseGround() {
  const [dismissed, setDismissed] = useState(false);
  const isShown = useComputed(() => app.store.stats.value.coarse).value && !app.config.online && !dismissed;
  const remedy = IS_OWN_SERVER && !app.config.exported ? t("Start Gnomon with --online for detail anywhere.") : "";
  const text = isShown ? `${t("The ground here is only the coarse globe, with cells of 10 km.")} ${remedy}`.trim() : "";
  // The notice comes and goes as tiles load, but is reported to the host only once.
  const firstShown = useRef("");
  firstShown.current ||= text;
  useReported(firstShown.current);
  return (
    <Button id="coarse" class="notice chrome" hidden={!isShown} onPress={() => setDismissed(true)}>
      {text}
    </Button>
  );
}

/** The instructions and buttons of the active tool. */
export function Hint() {
  const tool = app.tool.value;
  if (!tool) return null;
  return (
    <div id="hint" class="card chrome">
      <p>{tool.hint}</p>
      {tool.undo && <IconButton repeats icon="undo" label={t("Take back a corner")} onPress={tool.undo} />}
      {tool.finish && (
        <Button class="primary" onPress={tool.finish}>
          {t("Done")}
        </Button>
      )}
      <Button onPress={app.endTool}>{t("Cancel")}</Button>
    </div>
  );
}

/** These show before the viewer has started too, and on a page with no controls. */
export function Notices({ children }: Parent) {
  return (
    <div id="notices" role="status">
      {children}
      {notices.value.map((message) => (
        <Button key={message} class="notice" onPress={() => hideNotice(message)}>
          {translated(message)}
        </Button>
      ))}
    </div>
  );
}
