import { didYouMean } from '../json/suggestion.js';
import { type JsonObject, listAt } from '../json/value.js';
import { formatSelector, requirementsOf } from '../kube/selector.js';
import type { PolicyDocument } from '../policies/document.js';
import type { ExceptionSpec } from '../policies/exception/spec.js';
import { doubtAboutKind } from '../policies/match/spec.js';
import type { MetadataSpec } from '../policies/metadata/spec.js';
import { isPolicyKind } from '../policies/registry.js';
import type { Schemas } from '../schema/kind.js';
import type { IdentitySpec } from './document-specs.js';
import { type Problems, whereIs } from './problems.js';

/** A checked document, and the object it was read from. */
export interface Entry<Spec = unknown> {
  readonly source: JsonObject;
  readonly document: PolicyDocument<Spec>;
}

export function entriesOf<Spec>(entries: readonly Entry[], ...kinds: string[]): Entry<Spec>[] {
  return entries.filter(({ document }) => kinds.includes(document.kind)) as Entry<Spec>[];
}

/** What no single document can be checked for. */
export function checkTogether(entries: readonly Entry[], schemas: Schemas, problems: Problems): void {
  checkNames(entries, problems);
  doubtKinds(entries, schemas, problems);
  checkTokens(entriesOf(entries, 'Cluster', 'Client'), problems);
  checkClaimGroups(entriesOf(entries, 'MetadataPolicy'), problems);
  const policies = entries.flatMap(({ document }) => (isPolicyKind(document.kind) ? [document.name] : []));
  for (const { source, document } of entriesOf<ExceptionSpec>(entries, 'Exception')) {
    for (const [index, name] of document.spec.policies.entries()) {
      if (policies.includes(name)) continue;
      problems.refuse(source, ['spec', 'policies', index], `no policy is named ${name}${didYouMean(name, policies)}`);
    }
  }
}

/** Findings and exceptions know a policy by its name alone, so policies of all kinds share one set of names. */
function checkNames(entries: readonly Entry[], problems: Problems): void {
  const seen = new Map<string, JsonObject>();
  for (const { source, document } of entries) {
    const id = [isPolicyKind(document.kind) ? 'policy' : document.kind, document.namespace, document.name].join('/');
    const first = seen.get(id);
    if (first)
      problems.refuse(
        source,
        ['metadata', 'name'],
        `duplicate name: a ${first.kind} has it too${whereIs(first)}; rename one`,
      );
    else seen.set(id, source);
  }
}

function doubtKinds(entries: readonly Entry[], schemas: Schemas, problems: Problems): void {
  for (const { source } of entries) {
    for (const [index, name] of listAt(source, ['spec', 'match', 'kinds']).entries()) {
      const doubt = doubtAboutKind(String(name), schemas);
      if (doubt !== undefined) problems.warn(source, ['spec', 'match', 'kinds', index], doubt);
    }
  }
}

function checkTokens(identities: readonly Entry<IdentitySpec>[], problems: Problems): void {
  const holders = new Map<string, PolicyDocument>();
  for (const { source, document } of identities) {
    for (const [index, { sha256 }] of (document.spec.tokens ?? []).entries()) {
      const holder = holders.get(sha256.toLowerCase());
      if (holder)
        problems.refuse(source, ['spec', 'tokens', index], `${holder.kind} ${holder.name} already has this token`);
      holders.set(sha256.toLowerCase(), document);
    }
  }
}

/** Each selector has its own webhook entry, and one entry cannot know whether another matched. */
function checkClaimGroups(entries: readonly Entry<MetadataSpec>[], problems: Problems): void {
  const firsts = new Map<string, { name: string; selector: string }>();
  for (const { source, document } of entries) {
    const { claim, match } = document.spec;
    if (claim === undefined) continue;
    const selector = formatSelector(requirementsOf(match.namespaceSelector));
    const first = firsts.get(claim.group) ?? { name: document.name, selector };
    firsts.set(claim.group, first);
    if (first.selector === selector) continue;
    const message = `the members of claim group ${claim.group} must share one namespaceSelector, and ${first.name} has another`;
    problems.refuse(source, ['spec', 'match', 'namespaceSelector'], message);
  }
}
