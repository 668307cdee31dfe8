import { expect, test } from 'vitest';
import { stringifyManifests } from '../../lib/manifests/write.js';

test.each([
  ['nginx:1.27', 'nginx:1.27'],
  ['512Mi', '512Mi'],
  ['yes', '"yes"'],
  ['0644', '"0644"'],
  ['1e3', '"1e3"'],
  ['<<', '"<<"'],
  ['a\u2028', '"a\\u2028"'],
  ['a\nb\n', '|\n  a\n  b'],
  [9007199254740993n, '9007199254740993'],
])('writes %s as %s', (value, yaml) => {
  expect(stringifyManifests([{ value }])).toBe(`value: ${yaml}\n`);
});

test('separates documents, and writes a shared value out each time', () => {
  const shared = { c: 1 };
  expect(stringifyManifests([{ a: shared, b: shared }, { d: [] }])).toBe('a:\n  c: 1\nb:\n  c: 1\n---\nd: []\n');
});
