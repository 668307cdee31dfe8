import { expect, test } from 'vitest';
import { threeWayMerge } from '../../lib/merge/three-way.js';
import { builtInSchemas } from '../../lib/schema/schemas.js';

const pod = builtInSchemas.kind({ group: '', kind: 'Pod' });
const widget = builtInSchemas.kind({ group: 'example.com', kind: 'Widget' });
const volumes = (names: string) => ({ volumes: [...names].map((name) => ({ name })) });
const volume = (source) => ({ volumes: [{ name: 'a', ...source }] });
const ports = (...list) => ({ containers: [{ name: 'a', ports: list }] });
const [tcp, udp] = ['TCP', 'UDP'].map((protocol) => ({ containerPort: 53, protocol }));
const keyless = { imagePullSecrets: [{}] };

test.each([
  [
    'a dropped field goes, and one from another writer stays',
    pod,
    { hostname: 'a' },
    {},
    { hostname: 'a', nodeName: 'n' },
    { nodeName: 'n' },
  ],
  ['with no last manifest, nothing is dropped', pod, undefined, volumes('b'), volumes('a'), volumes('ba')],
  ['a null deletes', pod, {}, { nodeName: null }, { nodeName: 'n' }, {}],
  ['drift is undone', pod, { hostname: 'a' }, { hostname: 'a' }, { hostname: 'b' }, { hostname: 'a' }],
  ['items take the desired order', pod, volumes('abc'), volumes('ca'), volumes('xabc'), volumes('xca')],
  ['an emptied list keeps the items of others', pod, volumes('a'), volumes(''), volumes('ax'), volumes('x')],
  ['a volume keeps one source', pod, volume({}), volume({ nfs: {} }), volume({ emptyDir: {} }), volume({ nfs: {} })],
  [
    'unchanged twins survive their defaults',
    pod,
    ports({ containerPort: 53 }, udp),
    ports({ containerPort: 53 }, udp),
    ports(tcp, udp),
    ports(tcp, udp),
  ],
  [
    'twins survive a new neighbour',
    pod,
    ports(tcp, udp),
    ports(tcp, udp, { containerPort: 80 }),
    ports(tcp, udp),
    ports(tcp, udp, { containerPort: 80 }),
  ],
  ['an unchanged item needs no key', pod, keyless, keyless, keyless, keyless],
  ['a custom list is replaced', widget, volumes('a'), volumes('b'), volumes('ax'), volumes('b')],
  [
    'custom objects merge',
    widget,
    { a: { b: 1 } },
    { a: { c: 2, d: null } },
    { a: { b: 1, d: 1, e: 3 } },
    { a: { c: 2, e: 3 } },
  ],
  ['an old custom null deletes nothing', widget, { a: null }, { a: null }, { a: 1 }, { a: 1 }],
])('%s', (_title, info, last, desired, live, expected) => {
  const object = (spec) => spec && { metadata: { name: 'a' }, spec };
  expect(threeWayMerge(object(last), object(desired), object(live), info)).toEqual(object(expected));
});

test.each([pod, widget])('a $kind keeps its namespace and the annotations of others', (info) => {
  const last = { metadata: { namespace: 'n', annotations: { mine: 'a' } } };
  const live = { metadata: { namespace: 'n', annotations: { mine: 'a', theirs: 'b' } } };
  expect(threeWayMerge(last, { metadata: {} }, live, info)).toEqual({
    metadata: { namespace: 'n', annotations: { theirs: 'b' } },
  });
});

test.each([
  ['ab', 'cb', 'abx', 'cbx'],
  ['ab', 'ba', 'ab', 'ba'],
  ['ba', 'ab', 'ba', 'ba'],
  ['bac', 'ab', 'ba', 'ab'],
])('the finalizers %s, now %s, turn %s into %s', (...lists) => {
  const [last, desired, live, expected] = lists.map((names) => ({ metadata: { finalizers: [...names] } }));
  expect(threeWayMerge(last, desired, live, pod)).toEqual(expected);
});
