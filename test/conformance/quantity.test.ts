import { expect, test } from 'vitest';
import { Quantity, QuantityError } from '../../lib/quantity/quantity.js';
import { recordedCases } from './cases.js';

test.each(recordedCases('quantity-parse.jsonl'))('reads $input as kubectl does', ({ input, valid, canonical }) => {
  if (!valid) return expect(() => Quantity.parse(input)).toThrow(QuantityError);
  const quantity = Quantity.parse(input);
  if (canonical !== undefined) return expect(quantity.toString()).toBe(canonical);
  // Kubernetes kept the spelling, so only the value is known.
  expect(Quantity.parse(quantity.toString()).compare(quantity)).toBe(0);
});

test.each(recordedCases('quantity-order.jsonl'))('orders $a and $b as the API server does', ({ a, b, order }) => {
  expect(Quantity.parse(a).compare(Quantity.parse(b))).toBe(order);
  expect(Quantity.parse(a).subtract(Quantity.parse(b)).sign()).toBe(order);
});
