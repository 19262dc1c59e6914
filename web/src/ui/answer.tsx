import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Ask, isSameGiven, type Question } from "../app/question";
import { isCancelled, reasonOf } from "../page";
import { t, translated } from "../words";
import { Button } from "./button";
import { Note, Row } from "./parts";

export interface Answer<Result> {
  question: Question<Result>;
  /** The last good one, unless it is too old to show. */
  result: Result | undefined;
  error: unknown;
  /** Whether that is for the present state. */
  fresh: boolean;
}

/**
 * Asks a question while a component shows. `given` has all that the answer depends on, and first its subject.
 * An old answer stays, greyed, until the next comes; but one about another subject only for a moment.
 */
export function useAnswer<Result>(question: Question<Result>, given: unknown[], ask: Ask<Result>): Answer<Result> {
  useLayoutEffect(() => question.want(given, ask), given);
  useLayoutEffect(() => () => question.rest(), [question]);
  const outcome = question.outcome.value;
  const fresh = outcome !== undefined && isSameGiven(outcome.given, given);
  const isTooOld = question.slow.value && outcome?.given[0] !== given[0];
  return { question, fresh, result: isTooOld ? undefined : outcome?.result, error: fresh ? outcome.error : undefined };
}

export function noAnswer(error: unknown): string {
  return t("There is no answer: {reason}.", { reason: translated(reasonOf(error)) });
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

/** The progress of an answer, or why there is none. */
export function AnswerStatus<Result>({ answer, cancel }: { answer: Answer<Result>; cancel(): void }) {
  const { question, result, error, fresh } = answer;
  if (!fresh) return (question.slow.value || !result) && <Working progress={question.progress.value} cancel={cancel} />;
  if (!error) return null;
  return (
    <>
      {isCancelled(error) ? (
        <Note>{t("Cancelled.")}</Note>
      ) : (
        <p class="warning" role="alert">
          {noAnswer(error)}
        </p>
      )}
      <Row>
        <Button onPress={() => question.retry()}>{t("Try again")}</Button>
      </Row>
    </>
  );
}

interface ResultProps<Result> {
  answer: Answer<Result>;
  children(result: Result): ComponentChildren;
}

/** Shows some part of an answer, if there is one. */
export function AnswerResult<Result>({ answer: { result, fresh }, children }: ResultProps<Result>) {
  if (result === undefined) return null;
  return (
    <div class="result" aria-busy={!fresh}>
      {children(result)}
    </div>
  );
}
