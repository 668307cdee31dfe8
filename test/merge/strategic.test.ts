import { expect, test } from 'vitest';
import { InputError, LimitError } from '../../lib/json/input-error.js';
import { strategicMerge } from '../../lib/merge/strategic.js';
import { customKindFromKindSchema } from '../../lib/schema/kind-schema.js';
import { createSchemas } from '../../lib/schema/schemas.js';

const pod = (spec) => ({ apiVersion: 'v1', kind: 'Pod', spec });
const mergeSpec = (original, patch) => strategicMerge(pod(original), { spec: patch }).spec;
const named = (names: string) => [...names].map((name) => ({ name }));
const deleted = (name) => ({ name, $patch: 'delete' });
const replace = { $patch: 'replace' };

test.each([
  ['a new item goes first', 'ab', named('c'), undefined, 'cab'],
  ['an old item keeps its place', 'abc', named('b'), undefined, 'abc'],
  ['the patch reorders what it names', 'abc', named('ca'), undefined, 'bca'],
  ['twins are brought together', 'aba', [], undefined, 'aab'],
  ['a deletion takes both twins', 'aba', [deleted('a')], undefined, 'b'],
  ['a new item named twice is added once', 'a', named('bb'), undefined, 'ba'],
  ['a replacement keeps its twins', 'a', [...named('bb'), replace], undefined, 'bb'],
  ['an order alone reorders', 'abc', undefined, 'cba', 'cba'],
  ['an order puts a new item before those it leaves out', 'ab', named('c'), 'c', 'cab'],
  ['but after them where it takes the slot of a deleted one', 'ab', [...named('c'), deleted('a')], 'c', 'bc'],
  ['an empty order reverses new items', 'a', named('bc'), '', 'cba'],
])('%s', (_title, original, patch, order, expected) => {
  const directive = order === undefined ? {} : { '$setElementOrder/volumes': named(order) };
  const result = mergeSpec({ volumes: named(original) }, { ...(patch && { volumes: patch }), ...directive });
  expect(result).toEqual({ volumes: named(expected) });
});

test.each([
  [
    'a new item',
    { containers: [] },
    { containers: [{ name: 'a', $retainKeys: ['name'], env: [deleted('b'), replace] }] },
    { containers: [{ name: 'a', env: [] }] },
  ],
  [
    'a list that is replaced',
    { tolerations: [] },
    { tolerations: [{ key: 'a' }, replace] },
    { tolerations: [{ key: 'a' }] },
  ],
  [
    'an object that is replaced',
    { os: {} },
    { ...replace, os: { ...replace, name: 'a' }, affinity: { $patch: 'delete' } },
    { os: { name: 'a' } },
  ],
  [
    'a new field',
    {},
    { dnsConfig: { '$setElementOrder/searches': ['a'], '$deleteFromPrimitiveList/searches': ['a'] } },
    { dnsConfig: {} },
  ],
])('no directive is left in %s', (_title, original, patch, expected) => {
  expect(mergeSpec(original, patch)).toEqual(expected);
});

test.each([
  [{ volumes: [{}] }, 'spec.volumes: an item lacks its merge key, name'],
  [{ volumes: [{ $patch: 'delete' }] }, 'spec.volumes: an item lacks its merge key, name'],
  [{ volumes: [{ name: {} }] }, 'spec.volumes: an item lacks its merge key, name'],
  [{ volumes: ['a'] }, 'spec.volumes: the items are not all of one type'],
  [{ volumes: [null] }, 'spec.volumes: a list that is merged may not hold a list or null'],
  [{ volumes: [{ $patch: 'merge' }] }, 'spec.volumes[0]: $patch must be replace or delete'],
  [{ $patch: 'remove' }, 'spec: $patch must be replace or delete'],
  [{ $retainKeys: 'volumes' }, 'spec: $retainKeys must be a list'],
  [{ volumes: [{ name: 'a', nfs: {}, $retainKeys: ['name'] }] }, 'spec.volumes[0].nfs: the patch sets a field'],
  [{ volumes: named('ab'), '$setElementOrder/volumes': named('ba') }, 'spec.volumes: the order in the patch'],
  [{ '$setElementOrder/volumes': 'a' }, 'spec.volumes: $setElementOrder must be a list'],
  [{ '$setElementOrder/hostname': [] }, 'spec.hostname: $setElementOrder names a field that is not a list'],
  [{ $setElementOrder: [] }, 'spec: $setElementOrder must be followed by /FIELD'],
  [{ $deleteFromPrimitiveList: [] }, 'spec: $deleteFromPrimitiveList must be followed by /FIELD'],
])('%j is refused', (patch, message) => {
  expect(() => mergeSpec({ volumes: named('a') }, patch)).toThrow(InputError);
  expect(() => mergeSpec({ volumes: named('a') }, patch)).toThrow(message);
});

test('an original item with no key can be replaced, but not merged with or put in order', () => {
  const original = { volumes: [{}] };
  expect(mergeSpec(original, { volumes: [replace] })).toEqual({ volumes: [] });
  for (const patch of [{ volumes: [] }, { volumes: [replace], '$setElementOrder/volumes': named('a') }]) {
    expect(() => mergeSpec(original, patch)).toThrow('lacks its merge key');
  }
});

test.each([[{ $patch: 'delete' }], [{ kind: null }], [[]], [null]])('%j is no patch for a whole object', (patch) => {
  expect(() => strategicMerge(pod({}), patch)).toThrow(InputError);
});

test('keys are compared exactly, and any name is an ordinary key', () => {
  const ports = (...numbers) => ({
    containers: [{ name: 'a', ports: numbers.map((containerPort) => ({ containerPort })) }],
  });
  expect(mergeSpec(ports(80, 2n ** 60n), ports('80', 2n ** 60n + 1n))).toEqual(
    ports('80', 2n ** 60n + 1n, 80, 2n ** 60n),
  );
  const patch = JSON.parse('{"nodeSelector":{"__proto__":"a","constructor":"b"},"__proto__":{"a":1}}');
  expect(JSON.stringify(mergeSpec({ nodeSelector: {} }, patch))).toBe(JSON.stringify(patch));
});

test('with no schema, objects merge and lists are replaced', () => {
  const original = { apiVersion: 'example.com/v1', kind: 'Widget', spec: { a: { b: 1 }, containers: named('a') } };
  const patch = { spec: { a: { c: 2 }, containers: named('b') } };
  const expected = { a: { b: 1, c: 2 }, containers: named('b') };
  expect(strategicMerge(original, patch).spec).toEqual(expected);
  expect(mergeSpec({ novel: original.spec }, { novel: patch.spec })).toEqual({ novel: expected });
});

test.each([
  [{ keys: ['name'] }, [{ name: 'a', x: 1 }], [{ name: 'a', y: 2 }], [{ name: 'a', x: 1, y: 2 }]],
  [{ keys: ['id.n'] }, [{ id: { n: 1 }, x: 1 }], [{ id: { n: 1 }, y: 2 }], [{ id: { n: 1 }, x: 1, y: 2 }]],
  [
    { listType: 'map', keys: ['a', 'b'] },
    [{ a: 1, b: 1 }],
    [{ a: 1, b: 2 }],
    [
      { a: 1, b: 2 },
      { a: 1, b: 1 },
    ],
  ],
  [{ listType: 'set' }, ['a'], ['a', 'b'], ['a', 'b']],
  [{ listType: 'set' }, named('a'), named('b'), named('b')],
  [{ listType: 'atomic' }, ['a'], ['b'], ['b']],
])('a custom list described as %j merges %j', (described, original, patch, expected) => {
  const schemas = createSchemas([
    customKindFromKindSchema({ kind: 'Widget.example.com', fields: { list: described } }),
  ]);
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget', list: original };
  expect(strategicMerge(widget, { list: patch }, schemas).list).toEqual(expected);
});

test('long lists merge, but a patch that would copy one over and over is refused', () => {
  const env = Array.from({ length: 50_000 }, (_, index) => ({ name: `E${index}` }));
  const reversed = { containers: [{ name: 'a', env: env.toReversed() }] };
  expect(mergeSpec({ containers: [{ name: 'a', env }] }, reversed)).toEqual(reversed);
  const repeats = env.map((item) => ({ name: 'a', env: [item] }));
  expect(() => mergeSpec({ containers: named('a') }, { containers: repeats })).toThrow(LimitError);
});
