import type { Edit, MutationContext, Policy } from '../../admission/policy.js';
import { type Scope, UNRESTRICTED } from '../../admission/scope.js';
import type { Subject } from '../../admission/subject.js';
import { compareText } from '../../json/digest.js';
import { LimitError } from '../../json/input-error.js';
import { field, fieldAt, type JsonObject, setField } from '../../json/value.js';
import { labelsOf, selects } from '../../kube/selector.js';
import { type ClaimRecord, claimedGroups, fingerprint, readClaim, withClaim, withoutMarks } from './claim-record.js';
import { applyMarks, type Mark } from './marks.js';

/** A MetadataPolicy that applies only where it owns the object. */
export interface Claimant extends Policy {
  readonly group: string;
  readonly priority: number;
  readonly preempts: boolean;
  readonly marks: readonly Mark[];
}

const isClaimant = (policy: Policy): policy is Claimant => 'group' in policy;

/** Replaces the claimants of each group by one policy that chooses among them. */
export function withClaimGroups(policies: readonly Policy[]): Policy[] {
  const ranked = policies.filter(isClaimant).sort((a, b) => b.priority - a.priority || compareText(a.name, b.name));
  const members = new Map<string, Claimant[]>();
  for (const claimant of ranked) members.set(claimant.group, [...(members.get(claimant.group) ?? []), claimant]);
  const groups = new Map([...members].map(([group, claimants]) => [group, claimGroup(group, claimants)]));
  return [...policies.filter((policy) => !isClaimant(policy)), ...groups.values(), releaseOrphans(groups)];
}

function standIn(name: string, members: readonly Policy[], scope: Partial<Scope> & Pick<Scope, 'covers'>): Policy {
  const whole = { ...UNRESTRICTED, rules: () => [], ...scope };
  return { name, kind: 'MetadataPolicy', action: 'Deny', failurePolicy: 'Fail', members, scope: whole };
}

function claimGroup(group: string, members: readonly Claimant[]): Policy {
  const { key } = members[0]?.scope.namespaceSelector ?? UNRESTRICTED.namespaceSelector;
  const asked = ({ scope }: Policy, { request }: Subject): boolean =>
    scope.covers(request) && !(scope.manifestsOnly && request.source === 'review');
  return {
    // Each member tests the selector itself, so that an object that none matches is still released.
    ...standIn(group, members, {
      covers: (target) => members.some(({ scope }) => scope.covers(target)),
      namespaceSelector: { key, requirements: [] },
    }),
    mutate(subject, object, context) {
      const stored = readClaim(subject.request.oldObject, group);
      const contenders = members
        .filter((member) => asked(member, subject))
        .map((member) => ({ member, state: context.applicability(member, subject) }))
        .filter(({ member, state }) => state !== 'does not apply' && selectsNewObject(member, object));
      const incumbent = contenders.find(({ member }) => member.name === stored?.owner);
      const outranks = (member: Claimant): boolean =>
        member.preempts && member.priority > (incumbent?.member.priority ?? 0);
      const winner = incumbent ? (contenders.find(({ member }) => outranks(member)) ?? incumbent) : contenders[0];
      if (winner === undefined) return release(object, group, stored);
      return winner.state === 'applies' ? claim(winner.member, subject, object, context) : { object };
    },
  };
}

/** Were the old labels enough, the write that takes an object from its owner would leave the owner's marks on it. */
function selectsNewObject({ scope }: Claimant, object: JsonObject): boolean {
  return scope.objectSelectors.every((selector) => selects(selector, labelsOf(object)));
}

function claim(owner: Claimant, subject: Subject, object: JsonObject, context: MutationContext): Edit {
  const { group, marks, name } = owner;
  const stored = readClaim(subject.request.oldObject, group);
  const held = stored?.owner === name ? stored.marks : undefined;
  // A default that the owner wrote earlier is not computed again: who created an object stays true.
  const stillHolds = (map: Mark['map'], key: string): boolean =>
    marks.some((mark) => mark.map === map && mark.key === key && mark.verb === 'default') &&
    field(held?.[map], key) !== undefined &&
    field(held?.[map], key) === fingerprint(fieldAt(object, ['metadata', map, key]));
  const clean = withoutMarks(withoutMarks(object, stored, stillHolds), readClaim(object, group), stillHolds);
  try {
    const marked = applyMarks(marks, subject, clean);
    const record: ClaimRecord = { owner: name, marks: { labels: {}, annotations: {} } };
    for (const { map, key } of marks.filter(
      (mark) => marked.written.includes(mark) || stillHolds(mark.map, mark.key),
    )) {
      setField(record.marks[map], key, fingerprint(fieldAt(marked.object, ['metadata', map, key])) ?? '');
    }
    return { object: withClaim(marked.object, group, record), author: name };
  } catch (error) {
    context.failure(owner, error);
    return { object };
  }
}

/** The record that came with the object never decides who owns it, but it does say which marks are stale. */
function release(object: JsonObject, group: string, stored: ClaimRecord | undefined): Edit {
  const sent = readClaim(object, group);
  const released = withClaim(withoutMarks(withoutMarks(object, stored), sent), group, undefined);
  return { object: released, author: stored?.owner ?? sent?.owner ?? group };
}

/** Releases claims whose group no longer has a policy for this kind. It asks for no webhook rules of its own. */
function releaseOrphans(groups: ReadonlyMap<string, Policy>): Policy {
  return {
    ...standIn('usher', [], { covers: ({ subResource, operation }) => subResource === '' && operation !== 'DELETE' }),
    mutate({ request }, object) {
      const claimed = new Set([...claimedGroups(request.oldObject), ...claimedGroups(object)]);
      const orphans = [...claimed].filter((group) => !groups.get(group)?.scope.covers(request));
      if (orphans.length > MAX_STALE_CLAIMS)
        throw new LimitError(`the object is past the limit of ${MAX_STALE_CLAIMS} stale claims`);
      return orphans.reduce((edit, group) => release(edit.object, group, readClaim(request.oldObject, group)), {
        object,
      } as Edit);
    },
  };
}

// Each release copies the annotations, and the caller chooses how many there are.
const MAX_STALE_CLAIMS = 100;
