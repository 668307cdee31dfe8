import { type Json, type JsonObject, setField } from '../json/value.js';
import { Budget } from './budget.js';
import { CelError } from './errors.js';
import { entryOf, isMap, keysOf } from './maps.js';
import { numericValue } from './numbers.js';
import { Duration, Timestamp } from './time.js';
import { Bytes, type CelValue, isList, Optional, typeName } from './values.js';

/**
 * The JSON form of a value, as CEL defines it, but with integers exact. Throws CelError if there is none.
 * A value can hold the same list many times over, so writing it out has a cost allowance of its own.
 */
export function toJson(value: CelValue): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  const budget = new Budget();
  budget.enter();
  return convert(value, budget);
}

function convert(value: CelValue, budget: Budget): Json {
  budget.chargeText(typeof value === 'string' ? value.length : 0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (isList(value)) return value.map((item) => convert(item, budget));
  if (isMap(value)) {
    const object: JsonObject = {};
    for (const key of keysOf(value, budget)) {
      if (typeof key !== 'string') throw new CelError(`a map with ${typeName(key)} keys has no JSON form`);
      budget.chargeText(key.length);
      setField(object, key, convert(entryOf(value, key) ?? null, budget));
    }
    return object;
  }
  if (value instanceof Optional && value.value !== undefined) return convert(value.value, budget);
  if (value instanceof Bytes) return convert(btoa(value.octets), budget);
  if (value instanceof Duration || value instanceof Timestamp) return value.toString();
  const number = numericValue(value);
  if (number === undefined) throw new CelError(`a value of type ${typeName(value)} has no JSON form`);
  if (typeof number === 'number' && !Number.isFinite(number)) throw new CelError('NaN and infinity have no JSON form');
  return number;
}
