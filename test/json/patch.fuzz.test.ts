import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffPatch } from '../../lib/json/patch.js';
import { applyPatch, deepFreeze } from '../asking.js';
import { fuzzing } from '../fuzzing.js';

const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ name }));

test.each([
  [{}, { 'a/b~c': { d: 1 } }, [{ op: 'add', path: '/a~1b~0c', value: { d: 1 } }]],
  [{ a: null }, { a: { b: 1 } }, [{ op: 'add', path: '/a', value: { b: 1 } }]],
  [[a, b, c], [a, c], [{ op: 'remove', path: '/1' }]],
  [[a, c], [b, a, c], [{ op: 'add', path: '/0', value: b }]],
  [
    [a],
    [{ ...a, x: 1 }, b],
    [
      { op: 'add', path: '/0/x', value: 1 },
      { op: 'add', path: '/1', value: b },
    ],
  ],
  [{}, JSON.parse('{"__proto__": 1}'), [{ op: 'add', path: '/__proto__', value: 1 }]],
])('%j to %j touches only what changed', (before, after, patch) => {
  expect(diffPatch(before, after)).toEqual(patch);
});

test('an independent RFC 6902 library turns any value into any other with the patch', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, 'a', true),
      fc.array(tie('value'), { maxLength: 5 }),
      fc.dictionary(fc.constantFrom('name', 'a/b', '~', '~1', '', '0', '-'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  const property = fc.property(value, value, (before, after) => {
    const [from, to] = deepFreeze([{ before }, { before: after }]);
    expect(applyPatch(from, diffPatch(from, to))).toEqual(to);
  });
  fc.assert(property, fuzzing(3000));
});
