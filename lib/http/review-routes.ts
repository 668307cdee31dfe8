import { LimitError } from '../json/input-error.js';
import { parseJson, parseJsonOutline } from '../json/text.js';
import { type AnsweredReview, answerReview, refuseReview } from '../review/answer.js';
import { clusterNamed } from '../review/check.js';
import { uidOf } from '../review/decode.js';
import { decisionEntry, withFault } from './log-entry.js';
import type { Exchange, Route } from './route.js';

export function reviewRoute(phase: 'validate' | 'mutate', bySelector: boolean): Route {
  return (exchange) => {
    const { review, request, answer, fault } = answered(exchange, phase, bySelector);
    const entry = exchange.log && decisionEntry(exchange.call, request, answer);
    if (entry) exchange.log?.(fault === undefined ? entry : withFault(entry, review.response.uid, fault));
    return review;
  };
}

function answered(
  { policies, context, call, body }: Exchange,
  phase: 'validate' | 'mutate',
  bySelector: boolean,
): AnsweredReview {
  const selectorKey = bySelector ? context.req.param('selector') : undefined;
  try {
    // A cluster is who its token says. A client may speak for any.
    const named = call.caller?.cluster || policies.anonymous ? undefined : context.req.query('cluster');
    const cluster = call.caller?.cluster ?? clusterNamed(policies, named);
    return answerReview(policies, parseJson(body), phase, { now: call.now, cluster, selectorKey });
  } catch (error) {
    // An HTTP error would let the write through under `failurePolicy: Ignore`. With no uid, this throws one all the same.
    return refuseReview(
      policies,
      uidOf(error instanceof LimitError ? parseJsonOutline(body, 2) : parseJson(body)),
      error,
    );
  }
}
