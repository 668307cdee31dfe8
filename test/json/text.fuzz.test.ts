import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { parseJson, parseJsonOutline, stringifyJson } from '../../lib/json/text.js';
import { fuzzing } from '../fuzzing.js';
import { exactJson } from './text-values.js';

const values = exactJson(fc.string({ unit: fc.constantFrom(...'"\\[]{},:0é\n ', '9007199254740993', '__proto__') }));

function outline(value, depth) {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item) => outline(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, outline(item, depth - 1)]));
}

test('what is written is read back, whole or in outline', () => {
  const property = fc.property(values, fc.nat(2), fc.nat(3), (value, indent, depth) => {
    const text = stringifyJson(value, indent);
    expect(parseJson(text)).toEqual(value);
    expect(parseJsonOutline(text, depth)).toEqual(outline(value, depth));
  });
  fc.assert(property, fuzzing(500));
});

test('damaged text is refused exactly when JSON.parse refuses it', () => {
  const damage = fc.constantFrom('', ...'"\\[]{},:0-. ');
  const property = fc.property(values, fc.nat(), damage, (value, place, insert) => {
    const whole = stringifyJson([value, 2n ** 60n]);
    const at = place % whole.length;
    const text = whole.slice(0, at) + insert + whole.slice(at + 1);
    let expected: unknown;
    try {
      expected = JSON.parse(text, (_, item) => (item === Infinity || item === -Infinity ? JSON.parse('') : item));
    } catch {
      return void expect(() => parseJson(text)).toThrow(InputError);
    }
    expect(JSON.stringify(JSON.parse(stringifyJson(parseJson(text))))).toBe(JSON.stringify(expected));
  });
  fc.assert(property, fuzzing(1000));
});
