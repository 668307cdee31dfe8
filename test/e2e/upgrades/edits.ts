import { isObject } from '../../../lib/json/value.js';
import type { Dice } from './dice.js';
import type { OpenApi } from './openapi.js';

/**
 * A copy of `manifest` with a few random changes. New values come from the schema, or from the same place in a
 * donor: another valid object of the kind, or the live one with its defaults.
 */
export function randomlyEdited(manifest, donors, openApi: OpenApi, dice: Dice) {
  const fresh = (schema, key) => openApi.randomValue(schema, key, dice, 20);

  function edit(value, given, key: string, others) {
    const schema = openApi.resolve(given);
    if (others.length > 0 && dice.percent(15)) return dice.pick(others);
    if (Array.isArray(value)) return editList(value, schema.items ?? {}, key, others.flat());
    return isObject(value) ? editObject(value, schema, others) : fresh(schema, key);
  }

  function editList(list, items, key: string, others) {
    if (list.length > 0 && dice.percent(60)) {
      const index = dice.below(list.length);
      return list.with(index, edit(list[index], items, key, others));
    }
    const added = others.length > 0 && dice.percent(50) ? dice.pick(others) : fresh(items, key);
    return dice.pick([[...list, added], [added, ...list], list.slice(1), list.slice(0, -1), list.toReversed()]);
  }

  function editObject(object, schema, others) {
    const choices = [object, object, schema.properties ?? { extra: 0 }, dice.pick([object, ...others])];
    const key = dice.pick(Object.keys(dice.pick(choices) ?? {}).filter((key) => isEditable(schema, key)));
    if (key === undefined) return object;
    const child = schema.properties?.[key] ?? schema.additionalProperties ?? { type: 'string' };
    const donated = others.map((other) => other?.[key]).filter((value) => value !== undefined);
    const { [key]: current, ...rest } = object;
    if (current !== undefined && dice.percent(12)) return rest;
    if (dice.percent(3)) return { ...rest, [key]: null };
    if (current !== undefined && current !== null) return { ...rest, [key]: edit(current, child, key, donated) };
    return { ...rest, [key]: donated.length > 0 && dice.percent(60) ? dice.pick(donated) : fresh(child, key) };
  }

  const schema = openApi.schemaOf(manifest);
  let edited = manifest;
  for (let count = dice.pick([1, 1, 2, 3]); count > 0 || JSON.stringify(edited) === JSON.stringify(manifest); count--) {
    edited = editObject(edited, schema, donors);
    edited = { ...edited, metadata: dice.percent(10) ? editMetadata(edited.metadata) : edited.metadata };
  }
  return edited;

  function editMetadata(metadata) {
    const key = dice.pick(['labels', 'annotations']);
    const others = donors.map((donor) => donor.metadata[key]).filter(Boolean);
    return { ...metadata, [key]: editObject(metadata[key] ?? {}, {}, others) };
  }
}

function isEditable(schema, key: string) {
  if (schema['x-kubernetes-group-version-kind']) return !['apiVersion', 'kind', 'metadata', 'status'].includes(key);
  return key !== 'kubectl.kubernetes.io/last-applied-configuration' && key !== 'managedFields';
}
