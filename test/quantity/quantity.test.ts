import { expect, test } from 'vitest';
import { MAX_QUANTITY_LENGTH, Quantity, QuantityError } from '../../lib/quantity/quantity.js';

const q = Quantity.parse;

test.each([
  [0.5, '500m'],
  [1e-7, '100e-9'],
  [9007199254740993n, '9007199254740993'],
  ['+1', '1'],
  ['Gi', '0'],
  ['1.5Gi', '1536Mi'],
  ['10e999999998', '1e999999999'],
  ['-1e-999999999', '-1e-9'],
  ['1234567890123456789e999999999', '1234567890123456789e999999999'],
  ['1e4294967296', '1'],
])('writes %s as %s', (input, canonical) => {
  expect(JSON.stringify(q(input))).toBe(`"${canonical}"`);
});

test.each([
  ['1K', 'did you mean 1k or 1Ki?'],
  ['1GB', 'did you mean 1G or 1Gi?'],
  ['512mi', 'did you mean 512Mi?'],
  ['2 GiB', 'did you mean 2Gi?'],
  ['100 m', 'did you mean 100m?'],
  ['1,000', 'did you mean 1000?'],
  ['1,5Gi', 'write a number and an optional suffix'],
  ['', 'write a number and an optional suffix'],
  [Number.NaN, 'write a number and an optional suffix'],
  ['1e9223372036854775808', 'is not a quantity'],
  ['1'.repeat(MAX_QUANTITY_LENGTH + 1), 'at most 256 characters'],
])('refuses %s', (input, advice) => {
  expect(() => q(input)).toThrow(QuantityError);
  expect(() => q(input)).toThrow(advice);
  expect(Quantity.tryParse(input)).toBeUndefined();
});

test.each([[null], [undefined], [true], [['1']], [{}]])('%j is no quantity', (input) => {
  expect(Quantity.tryParse(input)).toBeUndefined();
});

test.each([
  ['1e999999999', '8Ei', 1],
  ['-1e999999999', '-1n', -1],
  ['1e999999999', '10e999999998', 0],
  ['0e999999999', '1n', -1],
])('compares %s with %s', (a, b, order) => {
  expect(q(a).compare(q(b))).toBe(order);
});

test.each([
  ['1Gi', '512Mi', '1536Mi', '512Mi'],
  ['0.1', '0.2', '300m', '-100m'],
  ['0', '1Ki', '1Ki', '-1Ki'],
  ['7Ei', '7Ei', '14Ei', '0'],
  ['1e999999999', '0', '1e999999999', '1e999999999'],
  ['2e999999999', '1e999999999', '3e999999999', '1e999999999'],
])('%s and %s add up to %s, and differ by %s', (a, b, sum, difference) => {
  expect([q(a).add(q(b)), q(a).subtract(q(b))].map(String)).toEqual([sum, difference]);
});

test('refuses a sum that would have a billion digits', () => {
  expect(() => q('1e999999999').add(q('1'))).toThrow(/powers of ten apart/);
  expect(() => q('1').subtract(q('1e999999999'))).toThrow(QuantityError);
});

test.each([
  ['1.5k', 1500n, 1500],
  ['-1Gi', -1073741824n, -1073741824],
  ['1000m', undefined, 1],
  ['1.5Gi', undefined, 1610612736],
  ['10E', undefined, 1e19],
  ['1e999999999', undefined, Infinity],
])('%s is the integer %s and about %s', (input, integer, float) => {
  expect(q(input).toBigInt()).toBe(integer);
  expect(q(input).toApproximateNumber()).toBe(float);
});

test.each(['0e-10', '0e-33', '0e-150', '0e-400', '0e-999999999'])('adding %s leaves the float as it was', (zero) => {
  expect(q('9Ki').add(q(zero)).toApproximateNumber()).toBeCloseTo(9216);
});
