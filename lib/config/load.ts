import type { PolicySet } from '../admission/policy-set.js';
import { DECLARATIONS } from '../admission/subject.js';
import { programOf } from '../cel/program.js';
import { Packer } from '../cel/syntax/packed.js';
import { parse } from '../cel/syntax/parse.js';
import { canonicalJson, compareText, sha256Hex } from '../json/digest.js';
import { InputError } from '../json/input-error.js';
import { isObject, type JsonObject } from '../json/value.js';
import { atField, type ExpressionCompiler, type FieldPath, type PolicyDocument } from '../policies/document.js';
import { customKindFromKindSchema, type KindSchemaSpec } from '../schema/kind-schema.js';
import { type CheckedDocuments, type CheckedPolicies, compileWith, surroundingsOf } from './compile.js';
import { checkTogether, type Entry, entriesOf } from './cross-checks.js';
import { DOCUMENT_SPECS } from './document-specs.js';
import { checkFights } from './fights.js';
import { Problems } from './problems.js';
import { readDocument, specFor } from './read-document.js';
import { readSupporting } from './supporting.js';

/** Checks and compiles policy documents. Throws an InputError that names every fault, with its file and line. */
export function loadPolicies(sources: readonly JsonObject[]): PolicySet {
  return checkPolicies(sources).policies;
}

/** As `loadPolicies`, and also the plain data from which `compilePolicies` makes the same set with no checks. */
export function checkPolicies(sources: readonly JsonObject[]): { policies: PolicySet; checked: CheckedPolicies } {
  if (!Array.isArray(sources) || !sources.every(isObject)) throw new InputError('policies must be a list of objects');
  const problems = new Problems();
  const entries = readEntries(sources, problems);
  problems.throwIfAny();

  const supporting = readSupporting(sources, entries, problems);
  const kindSchemas = entriesOf<KindSchemaSpec>(entries, 'KindSchema').flatMap(
    ({ source, document }) => problems.attempt(source, () => customKindFromKindSchema(document.spec)) ?? [],
  );
  const content = {
    ...supporting,
    customKinds: [...supporting.customKinds, ...kindSchemas],
    documents: entries.map(({ document }) => document).filter(({ kind }) => kind !== 'KindSchema'),
  };
  problems.throwIfAny();

  const surroundings = surroundingsOf(content);
  for (const { source, document } of entries) {
    const warn = (path: FieldPath, message: string): void => problems.warn(source, path, message);
    problems.attempt(source, () => DOCUMENT_SPECS.get(document.kind)?.check?.(document, { ...surroundings, warn }));
  }
  checkTogether(entries, surroundings.schemas, problems);
  problems.throwIfAny();
  checkFights(entries, surroundings.schemas, problems);

  const checked = { ...content, digest: `sha256:${sha256Hex(canonicalJson(content))}`, warnings: problems.warnings };
  return compileChecked(checked, new Map(entries.map(({ source, document }) => [document, source])), problems);
}

/** Compiles every expression now, to refuse a bad one, and keeps its tree for a bundle. */
function compileChecked(
  checked: CheckedDocuments,
  sourceOf: ReadonlyMap<PolicyDocument | undefined, JsonObject>,
  problems: Problems,
): ReturnType<typeof checkPolicies> {
  const packer = new Packer();
  const roots = checked.documents.map((): Record<string, number> => ({}));
  const policies = compileWith(checked, (position, compile) => {
    const compileAt: ExpressionCompiler = (path, source, declarations = DECLARATIONS) =>
      atField(path, () => {
        const tree = parse(source);
        roots[position] = { ...roots[position], [path.join('.')]: packer.pack(tree) };
        return programOf(tree, declarations);
      });
    return problems.attempt(sourceOf.get(checked.documents[position]) ?? {}, () => compile(compileAt)) ?? [];
  });
  problems.throwIfAny();
  return { policies, checked: { ...checked, expressions: { rows: JSON.stringify(packer.rows), roots } } };
}

/** Sorted, so that neither the digest nor any behaviour depends on the order of files. */
function readEntries(sources: readonly JsonObject[], problems: Problems): Entry[] {
  const entries = sources.flatMap((source): Entry[] => {
    const spec = specFor(source);
    const document = spec ? readDocument(source, spec) : [];
    if (!Array.isArray(document)) return [{ source, document }];
    for (const { path, message } of document) problems.refuse(source, path, message);
    return [];
  });
  const id = ({ document: { name, kind, namespace } }: Entry): string => [name, kind, namespace].join('\n');
  return entries.sort((a, b) => compareText(id(a), id(b)));
}
