import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { app } from "../app/app";
import { type Computation, type Compute, sameInputs } from "../app/computation";
import { isCancelled, reasonOf } from "../page";
import { t, translated } from "../words";
import { Button } from "./button";
import { Note, Row } from "./parts";

type Answer<Result> = ReturnType<typeof useAnswer<Result>>;

/**
 * Keeps a computation up to date while a component is mounted. The first of `inputs` identifies the subject, such as
 * the spot. An old result stays, greyed, until the next arrives. One for another subject is hidden if that is slow.
 */
export function useAnswer<Result>(computation: Computation<Result>, inputs: unknown[], compute: Compute<Result>) {
  useLayoutEffect(() => computation.request(inputs, compute), inputs);
  useLayoutEffect(() => () => computation.stop(), [computation]);
  const outcome = computation.outcome.value;
  const fresh = outcome !== undefined && sameInputs(outcome.inputs, inputs);
  const isTooOld = computation.slow.value && outcome?.inputs[0] !== inputs[0];
  return {
    computation,
    /** Whether the result or the error is for the present inputs. */
    fresh,
    /** The last good result, unless it is too old to show. */
    result: isTooOld ? undefined : outcome?.result,
    error: fresh ? outcome.error : undefined,
  };
}

export function noAnswer(error: unknown): string {
  return t("There is no answer: {reason}.", { reason: translated(reasonOf(error)) });
}

export function Failure({ error }: { error: unknown }) {
  return (
    <p class="warning" role="alert">
      {noAnswer(error)}
    </p>
  );
}

export function Working({ progress, cancel }: { progress: number | undefined; cancel(): void }) {
  return (
    <Row>
      {progress === undefined ? (
        <progress key="unknown" aria-label={t("Working…")} />
      ) : (
        <progress key="known" aria-label={t("Working…")} value={progress} />
      )}
      <Button onPress={cancel}>{t("Cancel")}</Button>
    </Row>
  );
}

/** Shows a computation's progress, or its error. */
export function AnswerStatus<Result>({ answer }: { answer: Answer<Result> }) {
  const { computation, result, error, fresh } = answer;
  if (!fresh)
    return (
      (computation.slow.value || !result) && (
        <Working progress={computation.progress.value} cancel={() => app.studyWorker.cancel()} />
      )
    );
  if (!error) return null;
  return (
    <>
      {isCancelled(error) ? <Note>{t("Cancelled.")}</Note> : <Failure error={error} />}
      <Row>
        <Button onPress={() => computation.retry()}>{t("Try again")}</Button>
      </Row>
    </>
  );
}

/** Renders an answer's result, if it has one. */
export function AnswerResult<Result>({
  answer: { result, fresh },
  children,
}: {
  answer: Answer<Result>;
  children(result: Result): ComponentChildren;
}) {
  if (result === undefined) return null;
  return (
    <div class="result" aria-busy={!fresh}>
      {children(result)}
    </div>
  );
}
