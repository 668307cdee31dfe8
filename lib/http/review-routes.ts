import { LimitError } from '../json/input-error.js';
import { parseJson, parseJsonOutline } from '../json/text.js';
import { type AnsweredReview, answerReview, refuseReview } from '../review/answer.js';
import { clusterNamed } from '../review/check.js';
import { uidOf } from '../review/decode.js';
import { decisionEntry } from './log-entry.js';
import type { Exchange, Route } from './route.js';

export function reviewRoute(phase: 'validate' | 'mutate', bySelector: boolean): Route {
  return (exchange) => {
    const { review, request, answer } = answered(exchange, phase, bySelector);
    exchange.log?.(decisionEntry(exchange.call, request, answer));
    return review;
  };
}

function answered(
  { policies, context, call, body }: Exchange,
  phase: 'validate' | 'mutate',
  bySelector: boolean,
): AnsweredReview {
  // A cluster is who its token says. A client may speak for any.
  const cluster =
    call.caller?.cluster ?? (policies.anonymous ? undefined : clusterNamed(policies, context.req.query('cluster')));
  const selectorKey = bySelector ? context.req.param('selector') : undefined;
  try {
    return answerReview(policies, parseJson(body), phase, { now: call.now, cluster, selectorKey });
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    // An HTTP error would let the write through under `failurePolicy: Ignore`.
    return refuseReview(policies, uidOf(parseJsonOutline(body, 2)), error);
  }
}
