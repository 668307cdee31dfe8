import { namePatterns } from '../admission/scope.js';
import { canonicalJson } from '../json/digest.js';
import { formatPath } from '../json/path.js';
import { type Json, stringAt } from '../json/value.js';
import { type LabelSelector, requirementsOf } from '../kube/selector.js';
import { sameMeaning } from '../merge/diff.js';
import type { Write } from '../policies/kind-spec.js';
import { kindsNamed } from '../policies/match/kinds.js';
import type { MatchSpec } from '../policies/match/spec.js';
import { canShareLabels } from '../policies/scheduling/node-constraint.js';
import { qualifiedKind, type Schemas } from '../schema/kind.js';
import type { Entry } from './cross-checks.js';
import { DOCUMENT_SPECS } from './document-specs.js';
import { type Problems, whereIs } from './problems.js';

interface Writer extends Entry<{ match: MatchSpec }> {
  readonly write: Write;
  readonly kinds: readonly string[];
  readonly group: string | undefined;
}

const SELECTORS = ['objectSelector', 'namespaceSelector', 'clusterSelector'] as const;

/**
 * Two policies that would undo each other are refused if they select alike. If only some objects might match both,
 * loading warns, and so does each request that does.
 */
export function checkFights(entries: readonly Entry[], schemas: Schemas, problems: Problems): void {
  const writersByPath = new Map<string, Writer[]>();
  const reported = new Set<string>();
  for (const writer of entries.flatMap((entry) => writersIn(entry as Entry<{ match: MatchSpec }>, schemas))) {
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

function writersIn(entry: Entry<{ match: MatchSpec }>, schemas: Schemas): Writer[] {
  const { kind, spec } = entry.document;
  const writes = DOCUMENT_SPECS.get(kind)?.writes?.(spec, schemas) ?? [];
  if (writes.length === 0) return [];
  const kinds = spec.match.kinds.flatMap((name) =>
    name === '*' ? [name] : kindsNamed(name, schemas).map(qualifiedKind),
  );
  const group = stringAt(spec as Json, ['claim', 'group']);
  return [...new Map(writes.map((write) => [formatPath(write.path), { ...entry, write, kinds, group }])).values()];
}

/** Filling a gap yields to a policy that insists on a value, but not to one that removes it. */
function clash(a: Write, b: Write): boolean {
  if (a.value === null || b.value === null) return a.value !== b.value;
  return a.insists && b.insists && !sameMeaning(a.value, b.value, a.type);
}

function mayMeet(a: Writer, b: Writer): boolean {
  if (a.source === b.source || (a.group !== undefined && a.group === b.group)) return false;
  if (!a.kinds.some((kind) => kind === '*' || b.kinds.includes(kind) || b.kinds.includes('*'))) return false;
  const [first, second] = [a.document.spec.match, b.document.spec.match];
  const excluded = namePatterns([...(first.excludeNamespaces ?? []), ...(second.excludeNamespaces ?? [])]);
  // A pattern is taken for a name, which is in another pattern when all that it stands for is.
  const shares = ({ namespaces: own = ['*'] }: MatchSpec, { namespaces: other = ['*'] }: MatchSpec): boolean =>
    own.some((name) => namePatterns(other).test(name) && !excluded.test(name));
  return (
    (shares(first, second) || shares(second, first)) &&
    SELECTORS.every((name) => canShareLabels(requirementsOf(first[name], second[name])))
  );
}

function selectAlike(a: MatchSpec, b: MatchSpec): boolean {
  const spelling = (selector: LabelSelector | undefined): string => canonicalJson(requirementsOf(selector));
  return (
    canonicalJson(a.conditions ?? []) === canonicalJson(b.conditions ?? []) &&
    SELECTORS.every((name) => spelling(a[name]) === spelling(b[name]))
  );
}
