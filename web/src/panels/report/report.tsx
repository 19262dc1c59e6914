import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { App } from "../../app/app";
import { noAnswer, Working } from "../../ui/answer";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Row } from "../../ui/parts";
import { t } from "../../words";
import { Article } from "./article";
import { type Findings, gatherFindings } from "./findings";

/** A report to read and print. Closing its dialog cancels it. */
function ReportDialog({ app }: { app: App }) {
  const outcome = useSignal<{ findings?: Findings; error?: unknown; progress?: number }>({});
  useLayoutEffect(() => {
    const cancelling = new AbortController();
    const show = (news: typeof outcome.value) => {
      outcome.value = news;
    };
    gatherFindings(app, cancelling.signal, (progress) => show({ progress })).then(
      (findings) => show({ findings }),
      (error: unknown) => show({ error }),
    );
    return () => cancelling.abort();
  }, [app, outcome]);
  const { findings, error, progress } = outcome.value;
  const cancel = () => {
    app.dialog.value = null;
  };
  return (
    <Dialog app={app} title={t("Sun study")} class={findings ? "report" : ""}>
      {!findings && !error && <Working progress={progress} cancel={cancel} />}
      {Boolean(error) && (
        <p class="warning" role="alert">
          {noAnswer(error)}
        </p>
      )}
      {findings && (
        <Row>
          <Button class="primary" onPress={() => print()}>
            {t("Print")}
          </Button>
        </Row>
      )}
      {findings && <Article findings={findings} config={app.config} />}
    </Dialog>
  );
}

export function openReport(app: App): void {
  app.dialog.value = <ReportDialog app={app} />;
}
