import { useLayoutEffect, useState } from "preact/hooks";
import { app } from "../../app/app";
import { Failure, Working } from "../../ui/answer";
import { Button } from "../../ui/button";
import { clearDialog, Dialog } from "../../ui/dialog";
import { Row } from "../../ui/parts";
import { t } from "../../words";
import { Article } from "./article";
import { gatherReportData, type ReportData } from "./data";

/** A report to read and print. Closing its dialog cancels it. */
function ReportDialog() {
  const [{ content, error, progress }, show] = useState<{ content?: ReportData; error?: unknown; progress?: number }>(
    {},
  );
  useLayoutEffect(() => {
    const cancelling = new AbortController();
    gatherReportData(cancelling.signal, (progress) => show({ progress })).then(
      (content) => show({ content }),
      (error: unknown) => show({ error }),
    );
    return () => cancelling.abort();
  }, []);
  return (
    <Dialog title={t("Sun study")} class={content ? "report" : ""}>
      {!content && !error && <Working progress={progress} cancel={clearDialog} />}
      {Boolean(error) && <Failure error={error} />}
      {content && (
        <Row>
          <Button class="primary" onPress={print}>
            {t("Print")}
          </Button>
        </Row>
      )}
      {content && <Article content={content} />}
    </Dialog>
  );
}

export function openReport() {
  app.dialog.value = <ReportDialog />;
}
