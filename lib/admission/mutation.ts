import { type JsonObject, jsonEqual } from '../json/value.js';
import { differences } from '../merge/diff.js';
import type { Mutation } from './decision.js';
import type { Ledger } from './ledger.js';
import type { Policy } from './policy.js';
import { restraintFor } from './restraint.js';
import { shownPath, shownValues } from './shown-values.js';
import type { Subject } from './subject.js';

export const MAX_PASSES = 10;
export const MAX_LISTED_MUTATIONS = 1000;

/** Runs the policies in order, again and again, until a whole pass leaves the object as it found it. */
export function mutateToFixedPoint(
  policies: readonly Policy[],
  start: Subject,
  sent: JsonObject,
  ledger: Ledger,
): Subject {
  const restrain = restraintFor(start.request, sent);
  const listed = new Set<string>();
  let subject = start;
  for (let pass = 1; ; pass++) {
    const opening = subject;
    const changes: Mutation[] = [];
    ledger.startPass();
    for (const policy of policies) {
      const step = applyOne(policy, subject, restrain, ledger);
      subject = step.subject;
      for (const change of step.changes) {
        changes.push(change);
        const id = `${change.policy} ${change.path}`;
        if (!listed.has(id) && listed.size < MAX_LISTED_MUTATIONS) ledger.mutations.push(change);
        listed.add(id);
      }
    }
    const settled = jsonEqual(opening.object, subject.object);
    if (!settled && pass < MAX_PASSES) continue;
    if (settled) reportFights(changes, ledger);
    else reportUnrest(changes, ledger);
    if (!jsonEqual(sent, subject.object)) return subject;
    ledger.mutations = [];
    return start;
  }
}

function applyOne(
  policy: Policy,
  subject: Subject,
  restrain: (edited: JsonObject) => JsonObject,
  ledger: Ledger,
): { subject: Subject; changes: Mutation[] } {
  const { request } = subject;
  const unchanged = { subject, changes: [] };
  try {
    if (subject.object === null || ledger.applicability(policy, subject) !== 'applies') return unchanged;
    const edit = policy.mutate?.(subject, subject.object, ledger);
    if (edit === undefined || edit.object === subject.object) return unchanged;
    const object = restrain(edit.object);
    const changes = differences(subject.object, object, request.info.type, { limit: MAX_LISTED_MUTATIONS }).map(
      (difference): Mutation => ({
        policy: edit.author ?? policy.name,
        path: shownPath(difference.path),
        change: difference.before === undefined ? 'added' : difference.after === undefined ? 'removed' : 'changed',
        ...shownValues(request, difference),
      }),
    );
    return changes.length === 0 ? unchanged : { subject: subject.withObject(object), changes };
  } catch (error) {
    ledger.failure(policy, error);
    return unchanged;
  }
}

/** In a pass that ends where it began, every change was undone by a later policy. */
function reportFights(changes: readonly Mutation[], ledger: Ledger): void {
  const rivals = new Map<string, string[]>();
  for (const { path, policy } of changes) rivals.set(path, [...(rivals.get(path) ?? []), policy]);
  const everyone = [...new Set(changes.map(({ policy }) => policy))];
  for (const [path, authors] of rivals) {
    // One policy may undo another's change at a path above or below it.
    const names = authors.length > 1 ? authors : everyone;
    const winner = names.at(-1) ?? '';
    const message = `policies ${names.join(' and ')} fight over this field; ${winner} runs last, and wins`;
    ledger.add({ policy: winner, action: 'Warn', path, message });
  }
}

function reportUnrest(changes: readonly Mutation[], ledger: Ledger): void {
  const names = [...new Set(changes.map(({ policy }) => policy))];
  const { policy = 'usher', path } = changes.at(-1) ?? {};
  const message = `the object is still changing after ${MAX_PASSES} passes, through ${names.join(' and ')}`;
  ledger.add({ policy, action: 'Deny', message, ...(path !== undefined && { path }) });
}
