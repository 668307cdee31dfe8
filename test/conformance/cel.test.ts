import { expect, test } from 'vitest';
import { verdictOf } from '../cel/evaluate.js';
import { recordedCases } from './cases.js';

test.each(recordedCases('cel.jsonl'))('$expression is $result', ({ expression, result }) => {
  expect(verdictOf(expression)).toBe(result);
});
