import type { JsonObject } from '../json/value.js';
import { onlyRemovesFinalizers } from '../kube/lifecycle.js';
import { sameMeaning } from '../merge/diff.js';
import type { Explanation } from './decision.js';
import { Ledger } from './ledger.js';
import { mutateToFixedPoint } from './mutation.js';
import type { Policy } from './policy.js';
import type { PolicySet } from './policy-set.js';
import type { Request } from './request.js';
import { reasonToLeaveAlone } from './restraint.js';
import { Subject } from './subject.js';

export type Phase = 'mutate' | 'validate' | 'both';

export interface Evaluation {
  ledger: Ledger;
  /** The request's own object when nothing changed. */
  object: JsonObject | null;
  explanations: Explanation[] | undefined;
  /** What its expressions cost. */
  cost: number;
}

const LETS_DELETION_FINISH = 'the update only removes finalizers from an object that is being deleted';

/** The one path that every request takes, whoever sent it: mutate in order, then validate. */
export function evaluate(policies: PolicySet, request: Request, phase: Phase, explain = false): Evaluation {
  const { mutators, validators } = policies.select(request);
  const ledger = new Ledger(policies, request, explain ? new Map() : undefined);
  let subject = new Subject(request);

  if (phase !== 'validate' && request.object && mutators.length > 0 && reasonToLeaveAlone(request) === undefined) {
    subject = mutateToFixedPoint(mutators, subject, request.object, ledger);
  }
  if (phase !== 'mutate' && validators.length > 0 && !letsDeletionFinish(request)) {
    for (const policy of validators) {
      try {
        if (ledger.applicability(policy, subject) === 'applies') policy.validate?.(subject, ledger);
      } catch (error) {
        ledger.failure(policy, error);
      }
    }
  }
  if (request.selectorKey !== undefined && !policies.selectorKeys.has(request.selectorKey)) {
    ledger.skipped.push({
      policy: 'usher',
      reason: 'no policy has the selector in this URL; apply `usher webhook-config` again',
    });
  }
  ledger.close();

  const explanations = explain
    ? policies.listed.map((policy) => ledger.explanations?.get(policy) ?? notAsked(policy, request))
    : undefined;
  return { ledger, object: subject.object, explanations, cost: subject.budget.spent };
}

function letsDeletionFinish({ operation, oldObject, object, info }: Request): boolean {
  if (operation !== 'UPDATE' || !oldObject || !object) return false;
  return onlyRemovesFinalizers(oldObject, object, (a, b) => sameMeaning(a, b, info.type));
}

function notAsked(policy: Policy, request: Request): Explanation {
  const { operation, resource, subResource, source } = request;
  let reason = policy.validate ? LETS_DELETION_FINISH : (reasonToLeaveAlone(request) ?? 'an earlier step failed');
  if (policy.scope.manifestsOnly && source === 'review') reason = 'it judges manifests only';
  if (!policy.scope.covers(request)) {
    reason = `it does not cover ${operation} of ${resource.resource}${subResource && `/${subResource}`}`;
  }
  return { policy: policy.name, outcome: 'unmatched', reason };
}
