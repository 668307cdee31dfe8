import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Quantity, QuantityError } from '../../lib/quantity/quantity.js';
import { fuzzing } from '../fuzzing.js';
import { oddSpellings, spellings } from './spellings.js';

const quantities = spellings.map((text) => Quantity.parse(text));

test('sums and order agree with each other', () => {
  const property = fc.property(quantities, quantities, (a, b) => {
    expect(a.add(b).compare(b.add(a))).toBe(0);
    expect(a.add(b).subtract(b).compare(a)).toBe(0);
    expect(a.subtract(b).sign()).toBe(a.compare(b));
  });
  fc.assert(property, fuzzing(1000));
});

test('the canonical form keeps the value, up to the last suffix', () => {
  const property = fc.property(quantities, (quantity) => {
    fc.pre(Math.abs(quantity.toApproximateNumber()) < 9e20);
    expect(Quantity.parse(quantity.toString()).compare(quantity)).toBe(0);
  });
  fc.assert(property, fuzzing(1000));
});

test('any text is a quantity or a QuantityError', () => {
  const property = fc.property(fc.oneof(oddSpellings, fc.string()), (text) => {
    const quantity = Quantity.tryParse(text);
    if (quantity === undefined) expect(() => Quantity.parse(text)).toThrow(QuantityError);
    else expect(quantity.toString()).toMatch(/^-?\d+(?:[numkMGTPE]|[KMGTPE]i|e-?\d+)?$/);
  });
  fc.assert(property, fuzzing(1000));
});
