import * as z from 'zod';
import { FieldError } from '../json/input-error.js';
import { didYouMean } from '../json/suggestion.js';
import { isObject, type Json, type JsonObject, objectAt, stringAt } from '../json/value.js';
import { ANNOTATIONS, labelsOf } from '../kube/selector.js';
import { APPLIES_TO_ANNOTATION, CLUSTER_SELECTOR_ANNOTATION, type PolicyDocument } from '../policies/document.js';
import { closedObject, type KindSpec, labelMap, oneOf, USHER_V1 } from '../policies/kind-spec.js';
import { DOCUMENT_SPECS } from './document-specs.js';
import { schemaFaults } from './schema-faults.js';

const OUR_ANNOTATIONS = [APPLIES_TO_ANNOTATION, CLUSTER_SELECTOR_ANNOTATION];

/** What `kubectl get` adds to a document's metadata. */
const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'ownerReferences',
  'finalizers',
];

const metadataSchema = closedObject({
  name: z.string().regex(/^[A-Za-z0-9][\w.:-]{0,252}$/, 'must be letters, digits, "-", "_", ":" and "."'),
  namespace: z.string().optional(),
  labels: labelMap.optional(),
  annotations: z
    .object({ [APPLIES_TO_ANNOTATION]: oneOf(['manifests']).optional() })
    .catchall(z.string())
    .optional(),
  ...Object.fromEntries(SERVER_METADATA.map((key) => [key, z.unknown().optional()])),
});

/** The schema of a whole document of one kind. */
export function documentSchema(kind: string, { apiVersions, schema }: KindSpec): z.ZodType {
  return closedObject({
    apiVersion: oneOf(apiVersions),
    kind: z.literal(kind),
    metadata: metadataSchema,
    spec: schema.safeParse({}).success ? schema.optional() : schema,
    status: z.unknown().optional(),
  });
}

const schemasByKind = new Map<string, z.ZodType>();

/** Undefined for a document of another system's kind that happens to share a name, such as KubeKey's Cluster. */
export function specFor(source: JsonObject): KindSpec | undefined {
  const spec = DOCUMENT_SPECS.get(String(source.kind));
  const groupOf = (apiVersion: string): string | undefined => apiVersion.split('/')[0];
  return spec?.apiVersions.map(groupOf).includes(groupOf(String(source.apiVersion))) ? spec : undefined;
}

/** The document as it is run, or its faults. */
export function readDocument(source: JsonObject, spec: KindSpec): PolicyDocument | FieldError[] {
  const kind = String(source.kind);
  const ours = spec.apiVersions === USHER_V1;
  // Kubernetes takes null for unset, and charts rely on it. In our own specs it is more likely a slip.
  const cleaned = { ...withoutNulls(source), ...(ours && isObject(source.spec) && { spec: source.spec }) };
  const schema = schemasByKind.get(kind) ?? documentSchema(kind, spec);
  schemasByKind.set(kind, schema);
  const annotations = Object.entries(objectAt(cleaned, ANNOTATIONS)).filter(([key]) => key.startsWith('usher/'));
  const faults = [...schemaFaults(schema, cleaned), ...annotations.flatMap(([key]) => annotationFault(key, ours))];
  if (faults.length > 0) return faults;
  return {
    kind,
    name: stringAt(cleaned, ['metadata', 'name']) ?? '',
    namespace: kind === 'PodSchedulingPolicy' ? stringAt(cleaned, ['metadata', 'namespace']) || 'default' : undefined,
    labels: kind === 'Cluster' ? labelsOf(cleaned) : {},
    annotations: Object.fromEntries(annotations) as Record<string, string>,
    spec: objectAt(cleaned, ['spec']),
  };
}

function annotationFault(key: string, ours: boolean): FieldError[] {
  const at = [...ANNOTATIONS, key];
  if (!OUR_ANNOTATIONS.includes(key))
    return [new FieldError(at, `unknown annotation${didYouMean(key, OUR_ANNOTATIONS)}`)];
  return ours && key === CLUSTER_SELECTOR_ANNOTATION
    ? [new FieldError(at, 'use spec.match.clusterSelector in this kind')]
    : [];
}

function withoutNulls(object: JsonObject): JsonObject {
  const clean = (value: Json): Json =>
    Array.isArray(value) ? value.map(clean) : isObject(value) ? withoutNulls(value) : value;
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) => (value === null ? [] : [[key, clean(value)]])),
  );
}

/** Why a document that nothing uses is refused. */
export function strangerFault(source: JsonObject): FieldError {
  const [kind, apiVersion] = [String(source.kind), String(source.apiVersion)];
  const expected = DOCUMENT_SPECS.get(kind)?.apiVersions[0];
  if (expected !== undefined)
    return new FieldError(['apiVersion'], `unknown apiVersion ${apiVersion}; did you mean ${expected}?`);
  const hint = didYouMean(kind, DOCUMENT_SPECS.keys());
  if (apiVersion.startsWith('usher/')) return new FieldError(['kind'], `unknown kind ${kind}${hint}`);
  return new FieldError(['kind'], `${kind} of ${apiVersion} is neither a policy nor the paramKind of one${hint}`);
}
