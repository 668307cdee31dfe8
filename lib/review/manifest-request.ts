import type { PolicySet } from '../admission/policy-set.js';
import type { Request } from '../admission/request.js';
import { InputError } from '../json/input-error.js';
import { fieldAt, isObject, type JsonObject, stringAt, withFieldAt } from '../json/value.js';
import { type GroupVersionKind, kindOf, qualifiedKind } from '../schema/kind.js';
import { asApplied, asStored } from './apply.js';
import type { CheckItem } from './check.js';
import type { Circumstances } from './decode.js';

const NAMESPACE = ['metadata', 'namespace'];

/** The request that a cluster would send for `kubectl apply`, or with no new object for `kubectl delete`. */
export function manifestRequest(item: CheckItem, policies: PolicySet, { now, cluster }: Circumstances): Request {
  const [sent, old] = [item.object ?? undefined, item.oldObject ?? undefined];
  const either = sent ?? old;
  if (either === undefined) throw new InputError('object is required');
  const kind = checkedKind(either, sent ? 'object' : 'oldObject');
  if (sent && old && qualifiedKind(checkedKind(old, 'oldObject')) !== qualifiedKind(kind)) {
    throw new InputError(`object is a ${qualifiedKind(kind)}, but oldObject is a ${qualifiedKind(kindOf(old))}`);
  }

  const info = policies.schemas.kind(kind);
  const name = stringAt(either, ['metadata', 'name']) ?? '';
  const ownNamespace =
    info.namespaced === false ? undefined : stringAt(sent, NAMESPACE) || stringAt(old, NAMESPACE) || 'default';
  const placed = (object: JsonObject): JsonObject => withFieldAt(object, NAMESPACE, ownNamespace);
  const { object, oldObject } = sent
    ? asApplied(placed(sent), old && placed(old), info)
    : { object: null, oldObject: asStored(placed(either), info) };

  const operation = sent ? (old ? 'UPDATE' : 'CREATE') : 'DELETE';
  const namespace = qualifiedKind(kind) === 'Namespace' ? name : (ownNamespace ?? '');
  const resource = { group: kind.group, version: kind.version, resource: info.plural };
  const attributes: JsonObject = {
    uid: '',
    kind: { ...kind },
    resource,
    requestKind: { ...kind },
    requestResource: resource,
    ...(name && { name }),
    ...(namespace && { namespace }),
    operation,
    ...(item.user && { userInfo: item.user }),
    dryRun: false,
    options: { apiVersion: 'meta.k8s.io/v1', kind: `${operation[0]}${operation.slice(1).toLowerCase()}Options` },
  };
  return {
    source: 'manifest',
    operation,
    kind,
    resource,
    subResource: '',
    info,
    selectorKey: undefined,
    name,
    namespace,
    object,
    oldObject,
    attributes,
    namespaceDocument: policies.namespaces.get(namespace),
    cluster,
    now,
  };
}

function checkedKind(object: JsonObject, side: string): GroupVersionKind {
  for (const key of ['apiVersion', 'kind']) {
    if (!/^\S+$/.test(stringAt(object, [key]) ?? '')) throw new InputError(`${side}.${key} is required, as one word`);
  }
  if (!isObject(object.metadata ?? {})) throw new InputError(`${side}.metadata must be an object`);
  for (const key of ['name', 'namespace']) {
    const value = fieldAt(object, ['metadata', key]) ?? '';
    if (typeof value !== 'string') throw new InputError(`${side}.metadata.${key} must be a string; put it in quotes`);
  }
  return kindOf(object);
}
