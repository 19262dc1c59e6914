import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { App } from "../app/app";
import * as format from "../format";
import { embedded } from "../options";
import { hideNotice, notices, reportProblem } from "../page";
import type { Stats } from "../state";
import { Button, IconButton } from "../ui/button";
import { t, translated } from "../words";

/** Only whoever runs the server can start it another way. */
const IS_OWN_SERVER = !embedded && ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

function gapsText({ missing, tilesLeftOut }: Pick<Stats, "missing" | "tilesLeftOut">): string {
  if (missing.length > 0) {
    const kinds = format.list(missing.map((kind) => t(kind)));
    return t("Some {kinds} did not load, so the picture and its shadows may be incomplete. Trying again.", { kinds });
  }
  if (tilesLeftOut === 0) return "";
  return t("The view holds more than fits in memory, so some shadows are missing. Move closer.");
}

/** A widget's host hears of each notice as it appears. */
function useReported(text: string): void {
  useEffect(() => {
    if (text) reportProblem(text);
  }, [text]);
}

function Gaps({ app }: { app: App }) {
  const text = useComputed(() => gapsText(app.store.stats.value)).value;
  useReported(text);
  return (
    <p id="missing" class="notice" hidden={!text}>
      {text}
    </p>
  );
}

function CoarseGround({ app: { store, config } }: { app: App }) {
  const dismissed = useSignal(false);
  const isShown = useComputed(() => store.stats.value.coarse && !config.online && !dismissed.value).value;
  const remedy = IS_OWN_SERVER && !config.exported ? t("Start Gnomon with --online for detail anywhere.") : "";
  const text = isShown ? `${t("The ground here is only the coarse globe, with cells of 10 km.")} ${remedy}`.trim() : "";
  // It comes and goes as tiles load, and the host need hear of it only once.
  const firstShown = useRef("");
  firstShown.current ||= text;
  useReported(firstShown.current);
  const dismiss = () => {
    dismissed.value = true;
  };
  return (
    <Button id="coarse" class="notice chrome" hidden={!isShown} onPress={dismiss}>
      {text}
    </Button>
  );
}

/** What the tool in use wants of the user. */
function Hint({ app }: { app: App }) {
  const tool = app.tool.value;
  if (!tool) return null;
  const cancel = () => {
    app.tool.value = undefined;
  };
  return (
    <div id="hint" class="card chrome">
      <p>{tool.hint}</p>
      {tool.undo && <IconButton repeats icon="undo" label={t("Take back a corner")} onPress={tool.undo} />}
      {tool.finish && (
        <Button class="primary" onPress={tool.finish}>
          {t("Done")}
        </Button>
      )}
      <Button onPress={cancel}>{t("Cancel")}</Button>
    </div>
  );
}

/** These show before the viewer has started too, and on a page with no controls. */
export function Notices({ app }: { app: App | undefined }) {
  return (
    <div id="notices" role="status">
      {app && <Hint app={app} />}
      {app && <Gaps app={app} />}
      {app && <CoarseGround app={app} />}
      {notices.value.map((message) => (
        <Button key={message} class="notice" onPress={() => hideNotice(message)}>
          {translated(message)}
        </Button>
      ))}
    </div>
  );
}
