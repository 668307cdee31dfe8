import { type Credential, createPolicySet, type PolicySet } from '../admission/policy-set.js';
import type { Cluster } from '../admission/request.js';
import { type JsonObject, stringAt } from '../json/value.js';
import type { Compiler, ExpressionCompiler, PolicyDocument, Surroundings } from '../policies/document.js';
import { compileException } from '../policies/exception/exception.js';
import type { ExceptionSpec } from '../policies/exception/spec.js';
import { withClaimGroups } from '../policies/metadata/claims.js';
import { COMPILERS, isPolicyKind } from '../policies/registry.js';
import type { CustomKind } from '../schema/custom-kind.js';
import { createSchemas } from '../schema/schemas.js';
import type { IdentitySpec } from './document-specs.js';
import { compilingOnDemand, type ParsedExpressions } from './expressions.js';

/** Documents that have passed every check, as plain data. */
export interface CheckedDocuments {
  readonly digest: string;
  readonly warnings: readonly string[];
  readonly documents: readonly PolicyDocument[];
  readonly customKinds: readonly CustomKind[];
  readonly namespaces: readonly JsonObject[];
  readonly params: readonly JsonObject[];
}

/** What a bundle carries. */
export interface CheckedPolicies extends CheckedDocuments {
  readonly expressions: ParsedExpressions;
}

/** Runs the compilation of the document at a position. The loader parses as it goes, and says where a fault is. */
export type Runner = <T>(position: number, compile: (compileAt: ExpressionCompiler) => T[]) => T[];

export function surroundingsOf({
  documents,
  customKinds,
  params,
}: Omit<CheckedDocuments, 'digest' | 'warnings'>): Surroundings {
  const byKind = new Map<string, PolicyDocument[]>();
  for (const document of documents) {
    if (byKind.get(document.kind)?.push(document) === undefined) byKind.set(document.kind, [document]);
  }
  return {
    schemas: createSchemas(customKinds),
    params,
    documents: <Spec>(kind: string) => (byKind.get(kind) ?? []) as PolicyDocument<Spec>[],
  };
}

/** The policy set of a bundle. It needs neither the schemas of documents nor the parser of expressions. */
export function compilePolicies(checked: CheckedPolicies): PolicySet {
  const compilerFor = compilingOnDemand(checked.expressions);
  return compileWith(checked, (position, compile) => compile(compilerFor(position)));
}

export function compileWith(checked: CheckedDocuments, run: Runner): PolicySet {
  const surroundings = surroundingsOf(checked);
  const policies = checked.documents.flatMap((document, position) => {
    const compiler = isPolicyKind(document.kind) ? (COMPILERS[document.kind] as Compiler<unknown>) : undefined;
    return compiler ? run(position, (compileAt) => compiler(document, { ...surroundings, compileAt })) : [];
  });
  const exceptions = checked.documents.flatMap((document, position) =>
    document.kind === 'Exception'
      ? run(position, (compileAt) => [
          compileException(document as PolicyDocument<ExceptionSpec>, { ...surroundings, compileAt }),
        ])
      : [],
  );

  const clusters = new Map<string, Cluster>();
  const credentials = new Map<string, Credential>();
  const clients = surroundings.documents<IdentitySpec>('Client');
  for (const { kind, name, labels, spec } of [...surroundings.documents<IdentitySpec>('Cluster'), ...clients]) {
    const cluster = kind === 'Cluster' ? { name, labels } : undefined;
    if (cluster) clusters.set(name, cluster);
    for (const { sha256, expires } of spec.tokens ?? []) {
      credentials.set(sha256.toLowerCase(), { name, cluster, lapsesAt: expires ? Date.parse(expires) : Infinity });
    }
  }

  return createPolicySet({
    digest: checked.digest,
    warnings: checked.warnings,
    schemas: surroundings.schemas,
    policies: withClaimGroups(policies),
    exceptions,
    namespaces: new Map(checked.namespaces.map((object) => [stringAt(object, ['metadata', 'name']) ?? '', object])),
    clusters,
    clients: clients.map(({ name }) => name),
    credentials,
  });
}
