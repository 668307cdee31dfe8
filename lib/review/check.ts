import type { Decision } from '../admission/decision.js';
import { evaluate } from '../admission/evaluate.js';
import type { PolicySet } from '../admission/policy-set.js';
import type { Cluster, Request } from '../admission/request.js';
import { InputError } from '../json/input-error.js';
import { didYouMean } from '../json/suggestion.js';
import { fieldAt, type JsonObject, objectAt, withFieldAt } from '../json/value.js';
import { rebase } from '../merge/rebase.js';
import { type KindInfo, qualifiedKind } from '../schema/kind.js';
import { decodeReview } from './decode.js';
import { manifestRequest } from './manifest-request.js';
import { finalPatch } from './patch.js';

/** One question: a manifest pair, or a captured AdmissionReview. */
export interface CheckItem {
  /** Null, with an `oldObject`, asks about a DELETE. */
  object?: JsonObject | null | undefined;
  /** The previous manifest, or the live object. Without it, the question is about a CREATE. */
  oldObject?: JsonObject | null | undefined;
  /** A `userInfo`. Without it, a policy that reads the user is skipped. */
  user?: JsonObject | undefined;
  /** Stands for all of the above. */
  review?: JsonObject | undefined;
}

export interface CheckOptions {
  /** Milliseconds since the epoch. */
  now: number;
  cluster?: string | undefined;
  explain?: boolean | undefined;
}

/** Mutates, then validates, as a cluster would. Throws an InputError when the question cannot be read. */
export function check(policies: PolicySet, item: CheckItem, options: CheckOptions): Decision {
  return decide(policies, item, options).decision;
}

/** As `check`, with the request that the item stood for, and what its expressions cost. */
export function decide(
  policies: PolicySet,
  item: CheckItem,
  options: CheckOptions,
): { decision: Decision; request: Request; cost: number } {
  const circumstances = { now: options.now, cluster: clusterNamed(policies, options.cluster) };
  const request = item.review
    ? decodeReview(item.review, policies, circumstances)
    : manifestRequest(item, policies, circumstances);
  const { ledger, object, explanations, cost } = evaluate(policies, request, 'both', options.explain);

  const sent = item.review ? request.object : (item.object ?? null);
  const mutated = sent && request.object && object && asWritten(sent, request.object, object, request.info);
  const patch = finalPatch(sent, mutated, ledger);
  const { findings, skipped, mutations, exceptions } = ledger;
  const decision: Decision = {
    allowed: findings.every(({ action }) => action !== 'Deny'),
    findings,
    skipped,
    patch: patch ?? [],
    object: patch ? mutated : sent,
    mutations,
    exceptions,
    ...(explanations && { explanations }),
    digest: policies.digest,
  };
  return { decision, request, cost };
}

/** The author's own object, with only what the policies did to it. */
function asWritten(sent: JsonObject, base: JsonObject, edited: JsonObject, info: KindInfo): JsonObject {
  const result = rebase(sent, base, edited, info.type);
  // A Secret's `stringData` would win over what a policy did to the same key of its `data`.
  const overridden = Object.keys(objectAt(qualifiedKind(info) === 'Secret' ? sent : null, ['stringData'])).filter(
    (key) => fieldAt(base, ['data', key]) !== fieldAt(edited, ['data', key]),
  );
  return overridden.reduce((object, key) => withFieldAt(object, ['stringData', key], undefined), result);
}

export function clusterNamed({ clusters }: PolicySet, name: string | undefined): Cluster | undefined {
  const cluster = name === undefined ? undefined : clusters.get(name);
  if (name === undefined || cluster) return cluster;
  const shown = name.slice(0, 253);
  throw new InputError(`no Cluster document is named ${JSON.stringify(shown)}${didYouMean(shown, clusters.keys())}`);
}
