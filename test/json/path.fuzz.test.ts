import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { formatPath, parsePath, parsePathPattern } from '../../lib/json/path.js';
import { fuzzing } from '../fuzzing.js';

test.each([
  [
    'spec.sets[name].claims[metadata.name]',
    ['spec', 'sets', { pairBy: ['name'] }, 'claims', { pairBy: ['metadata.name'] }],
  ],
  ['ports[port,protocol][]', ['ports', { pairBy: ['port', 'protocol'] }, { pairBy: [] }]],
  ['labels["example.com/owner"]', ['labels', 'example.com/owner']],
])('%s', (text, pattern) => {
  expect([parsePathPattern(text), formatPath(pattern)]).toEqual([pattern, text]);
});

test.each(['', '.a', 'a.', 'a..b', 'a[', 'a[b]c', 'a["b]', 'a["\\x"]', 'a b', 'a[*]', 'a[0]', 'a[b=c]'])(
  '%j is no pattern',
  (text) => {
    expect(() => parsePathPattern(text)).toThrow(InputError);
  },
);

test('any path reads back as it was written', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'a0.[]=,"\\') }));
  const keys = fc.array(fc.tuple(fc.constantFrom('name', 'metadata.name'), text), { minLength: 1, maxLength: 2 });
  const path = fc.array(fc.oneof(text, fc.nat(), fc.record({ keys }, { noNullPrototype: true })));
  fc.assert(
    fc.property(path, (segments) => void expect(parsePath(formatPath(segments))).toEqual(segments)),
    fuzzing(2000),
  );
});

test('any text is a pattern that can be written back, or a clear error', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'ab0.[]=,"\\ ') }), (text) => {
    let pattern: ReturnType<typeof parsePathPattern>;
    try {
      pattern = parsePathPattern(text);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      return;
    }
    expect(parsePathPattern(formatPath(pattern))).toEqual(pattern);
  });
  fc.assert(property, fuzzing(3000));
});
