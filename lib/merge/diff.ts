import { canonicalJson } from '../json/digest.js';
import type { Path } from '../json/path.js';
import { field, isObject, type Json, jsonEqual, keysOfBoth } from '../json/value.js';
import { Quantity } from '../quantity/quantity.js';
import { type FieldType, fieldType, itemType } from '../schema/field-type.js';
import { pairItems } from './pairing.js';

/** A real change at one place. An unset side is undefined. */
export interface Difference {
  path: Path;
  type: FieldType;
  before: Json | undefined;
  after: Json | undefined;
}

const ZEROS: Partial<Record<FieldType['kind'], Json>> = { string: '', boolean: false, struct: {}, map: {}, list: [] };

/** Whether the API server would take this value for a missing one. */
export function isUnset(value: Json | undefined, type: FieldType): boolean {
  if (value === undefined || value === null) return true;
  if (Array.isArray(value)) return type.kind === 'list' && value.length === 0;
  if (!isObject(value)) return type.zeroIsUnset === true && value === (ZEROS[type.kind] ?? 0);
  if (type.kind === 'map') return Object.values(value).every((entry) => entry === null);
  return (
    type.kind === 'struct' &&
    type.zeroIsUnset === true &&
    Object.keys(value).every((key) => isUnset(value[key], fieldType(type, key)))
  );
}

export function sameMeaning(a: Json | undefined, b: Json | undefined, type: FieldType): boolean {
  return differences(a, b, type).length === 0;
}

export function differences(
  before: Json | undefined,
  after: Json | undefined,
  type: FieldType,
  path: Path = [],
): Difference[] {
  const found: Difference[] = [];
  walk(before ?? undefined, after ?? undefined, type, path, found);
  return found;
}

function walk(
  before: Json | undefined,
  after: Json | undefined,
  type: FieldType,
  path: Path,
  found: Difference[],
): void {
  if (before === after) return;
  if (bothAre(isObject, before, after, type.kind === 'map' || (type.kind === 'struct' && type.zeroIsUnset === true))) {
    for (const key of keysOfBoth(before, after)) {
      const from = field(before, key) ?? undefined;
      const to = field(after, key) ?? undefined;
      if (from !== to) walk(from, to, fieldType(type, key), [...path, key], found);
    }
  } else if (bothAre(Array.isArray, before, after, type.kind === 'list')) {
    walkList((before ?? []) as Json[], (after ?? []) as Json[], type, path, found);
  } else if (!sameLeaf(before, after, type)) {
    found.push({ path, type, before, after });
  }
}

function bothAre(shape: (value: unknown) => boolean, a: unknown, b: unknown, missingIsEmpty: boolean): boolean {
  return (shape(a) || (missingIsEmpty && a === undefined)) && (shape(b) || (missingIsEmpty && b === undefined));
}

function sameLeaf(a: Json | undefined, b: Json | undefined, type: FieldType): boolean {
  if (isUnset(a, type) && isUnset(b, type)) return true;
  if (type.kind !== 'quantity') return false;
  const [first, second] = [Quantity.tryParse(a), Quantity.tryParse(b)];
  return first !== undefined && second !== undefined && first.compare(second) === 0;
}

function walkList(before: Json[], after: Json[], type: FieldType, path: Path, found: Difference[]): void {
  if (jsonEqual(before, after)) return;
  const items = itemType(type);
  const keys = type.kind === 'list' ? type.keys : [];
  const unordered = type.kind === 'list' && type.unordered;
  if (keys.length > 0) {
    const { pairs, reordered } = pairItems(before, after, keys);
    if (reordered && !unordered) found.push({ path, type, before, after });
    for (const { segment, before: from, after: to } of pairs) {
      if (from !== undefined && to !== undefined) walk(from, to, items, [...path, segment], found);
      else found.push({ path: [...path, segment], type: items, before: from, after: to });
    }
  } else if (before.length !== after.length || (unordered && !containsAll(after, before, items))) {
    found.push({ path, type, before, after });
  } else if (!unordered) {
    for (const [index, item] of before.entries()) walk(item, after[index], items, [...path, index], found);
  }
}

/** Whether each of `wanted` has an equal of its own in `list`, in any order. */
export function containsAll(list: readonly Json[], wanted: readonly Json[], items: FieldType): boolean {
  const spare = new Map<string, Json[]>();
  for (const item of list) {
    const spelling = canonicalJson(item);
    const alike = spare.get(spelling);
    if (alike) alike.push(item);
    else spare.set(spelling, [item]);
  }
  // Only respelled items are left to be compared one against another.
  const missing = wanted.filter((item) => spare.get(canonicalJson(item))?.pop() === undefined);
  const rest = [...spare.values()].flat();
  return missing.every((item) => {
    const index = rest.findIndex((other) => sameMeaning(item, other, items));
    return index >= 0 && rest.splice(index, 1).length > 0;
  });
}
