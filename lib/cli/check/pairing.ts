import { whereIs } from '../../config/problems.js';
import { InputError } from '../../json/input-error.js';
import { type JsonObject, objectAt, stringAt, withFieldAt } from '../../json/value.js';
import { locate } from '../../manifests/source.js';
import type { CheckItem } from '../../review/check.js';
import { refuseMisspeltKind } from '../../review/misspelt-kind.js';
import { type Identity, identifier, isReview, titleOf } from './identity.js';
import type { Side } from './inputs.js';

export interface OldSide extends Side {
  /** From files that are gone. A new object may have moved from there, but the rest are none of this check's business. */
  elsewhere?: JsonObject[];
}

/** One thing to ask the judge. */
export interface Question extends Omit<Identity, 'key'> {
  operation: string;
  /** The document that reports point into: the new manifest, the old one for a DELETE, or a review. */
  source: JsonObject;
  item: CheckItem;
}

export interface PairingOptions {
  namespace?: string | undefined;
  user?: JsonObject | undefined;
}

/** A question for each new object, in order, and a DELETE for each old one that has no successor. */
export function pairObjects(
  objects: readonly JsonObject[],
  old: OldSide,
  { namespace, user }: PairingOptions,
): { applied: Question[]; removed: Question[] } {
  const manifests = objects.filter((object) => !isReview(object));
  const oldManifests = old.objects.filter((object) => !isReview(object));
  for (const manifest of manifests) refuseMisspeltKind(manifest);
  const identify = identifier([...manifests, ...oldManifests], namespace ?? 'default');
  const current = byKey(manifests, identify, 'new');
  const previous = byKey(oldManifests, identify, 'old');
  const unpaired = (object: JsonObject): boolean => {
    const { key = '' } = stringAt(object, ['metadata', 'name']) ? identify(object) : {};
    return current.has(key) && !previous.has(key);
  };
  const moved = byKey(old.elsewhere?.filter(unpaired) ?? [], identify, 'old');

  function ask(source: JsonObject, isRemoved: boolean): Question {
    const { key = '', ...identity } = identify(source);
    const placed = (object: JsonObject): JsonObject =>
      namespace && identity.namespace ? withFieldAt(object, ['metadata', 'namespace'], identity.namespace) : object;
    const before = previous.get(key) ?? moved.get(key);
    const item = {
      object: isRemoved ? null : placed(source),
      ...(before && { oldObject: placed(before) }),
      ...(user && { user }),
    };
    return { ...identity, operation: isRemoved ? 'DELETE' : before ? 'UPDATE' : 'CREATE', source, item };
  }

  return {
    applied: objects.map((object) => (isReview(object) ? replay(object) : ask(object, false))),
    removed: [...previous].flatMap(([key, object]) => (current.has(key) ? [] : ask(object, true))),
  };
}

function byKey(
  objects: readonly JsonObject[],
  identify: (object: JsonObject) => Identity,
  side: string,
): Map<string, JsonObject> {
  const found = new Map<string, JsonObject>();
  for (const object of objects) {
    const identity = identify(object);
    if (identity.key === undefined) continue;
    const first = found.get(identity.key);
    if (first) {
      const message = `duplicate object: the ${side} side already has ${titleOf(identity)}${whereIs(first)}`;
      throw new InputError(message, locate(object));
    }
    found.set(identity.key, object);
  }
  return found;
}

function replay(review: JsonObject): Question {
  const request = objectAt(review, ['request']);
  const text = (...keys: string[]): string => stringAt(request, keys) ?? '';
  const kind = text('kind', 'kind');
  return {
    kind,
    name: text('name') || text('object', 'metadata', 'name') || text('object', 'metadata', 'generateName'),
    namespace: kind === 'Namespace' ? '' : text('namespace'),
    operation: text('operation'),
    source: review,
    item: { review },
  };
}
