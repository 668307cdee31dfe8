import type { Path } from '../../json/path.js';
import { field, isObject, type Json, keysOfBoth } from '../../json/value.js';
import { containsAll, type Difference, differences, isUnset, sameMeaning } from '../../merge/diff.js';
import { Quantity } from '../../quantity/quantity.js';
import { fieldType, itemType } from '../../schema/field-type.js';
import type { Rule } from './rule-tree.js';

/** What the rule allows, as a finding says it. */
export const ALLOWS: Readonly<Record<Exclude<Rule, 'Mutable'>, string>> = {
  Immutable: 'may not change',
  IncreaseOnly: 'may only grow',
  DecreaseOnly: 'may only shrink',
  SetOnce: 'may not change once it is set',
  AppendOnly: 'may only be added to',
};

/** The changes to one value, and to everything below it, that a rule forbids. SetOnce comes here only once set. */
export function forbidden(rule: Rule, change: Difference): Difference[] {
  if (rule === 'Mutable') return [];
  if (rule === 'AppendOnly') return notAppended(change);
  const changes = differences(change.before, change.after, change.type, change.path);
  if (rule === 'Immutable' || rule === 'SetOnce') return changes;
  return changes.filter((leaf) => !moves(leaf, rule === 'IncreaseOnly' ? 1 : -1));
}

function notAppended({ path, type, before, after }: Difference): Difference[] {
  if (isUnset(before, type)) return [];
  if (isObject(before) && (isObject(after) || after === undefined)) {
    const keys = keysOfBoth(before, undefined);
    if (keys.length > 0 || after !== undefined) {
      return keys.flatMap((key) =>
        notAppended({
          path: [...path, key],
          type: fieldType(type, key),
          before: before[key],
          after: field(after, key),
        }),
      );
    }
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return differences(before, after, type, path);
  const items = itemType(type);
  const kept =
    type.kind === 'list' && type.unordered
      ? containsAll(after, before, items)
      : before.length <= after.length && before.every((item, index) => sameMeaning(item, after[index], items));
  return kept ? [] : [{ path, type, before, after }];
}

/** An unset amount may be set. Removing one may not pass, or it could come back as anything in the next write. */
function moves({ path, type, before, after }: Difference, direction: 1 | -1): boolean {
  const zero = type.zeroIsUnset && type.kind === 'integer' ? 0 : undefined;
  const [from, to] = [before ?? zero, after ?? zero];
  if (from === undefined) return true;
  const order = to === undefined ? undefined : compareAmounts(to, from, isPlainText(path));
  return order === 0 || order === direction;
}

function compareAmounts(a: Json, b: Json, plainText: boolean): number | undefined {
  if (isNumber(a) && isNumber(b)) return a < b ? -1 : Number(a > b);
  const percentages = [a, b].every((value) => typeof value === 'string' && value.endsWith('%'));
  const [first, second] = [a, b].map((value) => {
    const amount = percentages ? String(value).slice(0, -1) : value;
    return plainText && !/^-?\d+$/.test(String(amount)) ? undefined : Quantity.tryParse(amount);
  });
  return first && second ? first.compare(second) : undefined;
}

function isNumber(value: Json): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** A label, annotation or env value is never a quantity, though it may count. */
function isPlainText(path: Path): boolean {
  return (
    path.at(-2) === 'labels' || path.at(-2) === 'annotations' || (path.at(-1) === 'value' && path.at(-3) === 'env')
  );
}
