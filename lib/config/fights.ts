import { namePatterns } from '../admission/scope.js';
import { canonicalJson } from '../json/digest.js';
import { formatPath } from '../json/path.js';
import { type Json, type JsonObject, stringAt } from '../json/value.js';
import { impossibleKeys } from '../kube/label-constraint.js';
import { type LabelSelector, requirementsOf } from '../kube/selector.js';
import { sameMeaning } from '../merge/diff.js';
import { isManifestsOnly } from '../policies/document.js';
import type { Write } from '../policies/kind-spec.js';
import { kindsNamed } from '../policies/match/kinds.js';
import type { MatchSpec } from '../policies/match/spec.js';
import { ruleAt, ruleTree } from '../policies/update/rule-tree.js';
import type { UpdateSpec } from '../policies/update/spec.js';
import { qualifiedKind, type Schemas } from '../schema/kind.js';
import { type Entry, entriesOf } from './cross-checks.js';
import { DOCUMENT_SPECS } from './document-specs.js';
import { type Problems, whereIs } from './problems.js';

interface Writer extends Matcher {
  readonly write: Write;
}

interface Matcher extends Entry<{ match: MatchSpec }> {
  readonly kinds: readonly string[];
  readonly group: string | undefined;
}

const SELECTORS = ['objectSelector', 'namespaceSelector', 'clusterSelector'] as const;

/**
 * Two policies that would undo each other are refused if they select alike. If only some objects might match both,
 * loading warns.
 */
export function checkFights(entries: readonly Entry[], schemas: Schemas, problems: Problems): void {
  const writersByPath = new Map<string, Writer[]>();
  const reported = new Set<string>();
  const writers = entries.flatMap((entry) => writersIn(entry as Entry<{ match: MatchSpec }>, schemas));
  for (const entry of entriesOf<UpdateSpec>(entries, 'UpdatePolicy')) warnOfWedges(entry, writers, schemas, problems);
  for (const writer of writers) {
    const path = formatPath(writer.write.path);
    const earlier = writersByPath.get(path) ?? [];
    writersByPath.set(path, earlier);
    for (const rival of earlier.filter((other) => mayMeet(other, writer) && clash(other.write, writer.write))) {
      const names = `${rival.document.name}${whereIs(rival.source)} and ${writer.document.name}`;
      if (reported.size === reported.add(names).size) continue;
      if (selectAlike(rival.document.spec.match, writer.document.spec.match)) {
        problems.refuse(
          writer.source,
          [],
          `${names} fight over ${path}; narrow the match of one, or let one keep what is there`,
        );
      } else {
        problems.warn(writer.source, [], `${names} fight over ${path} in any object that matches both`);
      }
    }
    earlier.push(writer);
  }
}

/** An object that was there first gets the mutation at its next update, which the rule then refuses, every time. */
function warnOfWedges(
  entry: Entry<UpdateSpec>,
  writers: readonly Writer[],
  schemas: Schemas,
  problems: Problems,
): void {
  const { name, spec } = entry.document;
  if ((spec.action ?? 'Deny') !== 'Deny' || spec.retryAfterSeconds || isManifestsOnly(entry.document)) return;
  const rules = ruleTree(spec.fields);
  const guard = matcherOf(entry, schemas);
  const warned = new Set<JsonObject>();
  for (const writer of writers) {
    const { source, write } = writer;
    const rule = !warned.has(source) && mayMeet(guard, writer) ? ruleAt(rules, write.path) : 'Mutable';
    if (rule === 'Mutable' || (rule !== 'Immutable' && !write.insists)) continue;
    warned.add(source);
    const message = `it writes ${formatPath(write.path)}, which ${name} makes ${rule}; an older object that lacks this value could no longer be updated`;
    problems.warn(source, [], message);
  }
}

function matcherOf(entry: Entry<{ match: MatchSpec }>, schemas: Schemas): Matcher {
  const { spec } = entry.document;
  const kinds = spec.match.kinds.flatMap((name) =>
    name === '*' ? [name] : kindsNamed(name, schemas).map(qualifiedKind),
  );
  return { ...entry, kinds, group: stringAt(spec as Json, ['claim', 'group']) };
}

function writersIn(entry: Entry<{ match: MatchSpec }>, schemas: Schemas): Writer[] {
  const writes = DOCUMENT_SPECS.get(entry.document.kind)?.writes?.(entry.document.spec, schemas) ?? [];
  if (writes.length === 0) return [];
  const matcher = matcherOf(entry, schemas);
  return [...new Map(writes.map((write) => [formatPath(write.path), { ...matcher, write }])).values()];
}

/** Filling a gap yields to a policy that insists on a value, but not to one that removes it. */
function clash(a: Write, b: Write): boolean {
  if (a.value === null || b.value === null) return a.value !== b.value;
  return a.insists && b.insists && !sameMeaning(a.value, b.value, a.type);
}

function mayMeet(a: Matcher, b: Matcher): boolean {
  if (a.source === b.source || (a.group !== undefined && a.group === b.group)) return false;
  if (!a.kinds.some((kind) => kind === '*' || b.kinds.includes(kind) || b.kinds.includes('*'))) return false;
  const [first, second] = [a.document.spec.match, b.document.spec.match];
  const excluded = namePatterns([...(first.excludeNamespaces ?? []), ...(second.excludeNamespaces ?? [])]);
  // A pattern is taken for a name, which is in another pattern when all that it stands for is.
  const shares = ({ namespaces: own = ['*'] }: MatchSpec, { namespaces: other = ['*'] }: MatchSpec): boolean =>
    own.some((name) => namePatterns(other).test(name) && !excluded.test(name));
  return (
    (shares(first, second) || shares(second, first)) &&
    SELECTORS.every((name) => impossibleKeys(requirementsOf(first[name], second[name])).length === 0)
  );
}

function selectAlike(a: MatchSpec, b: MatchSpec): boolean {
  const spelling = (selector: LabelSelector | undefined): string => canonicalJson(requirementsOf(selector));
  return (
    canonicalJson(a.conditions ?? []) === canonicalJson(b.conditions ?? []) &&
    SELECTORS.every((name) => spelling(a[name]) === spelling(b[name]))
  );
}
