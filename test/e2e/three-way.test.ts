// Each case is applied with kubectl. The server's answer must equal what it makes of threeWayMerge's object.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withFieldAt } from '../../lib/json/value.js';
import { threeWayMerge } from '../../lib/merge/three-way.js';
import { kindOf } from '../../lib/schema/kind.js';
import { builtInSchemas } from '../../lib/schema/schemas.js';
import { fuzzing } from '../fuzzing.js';
import { type Cluster, startCluster } from './cluster.js';
import { eventually } from './processes.js';

let cluster: Cluster;
let count = 0;

beforeAll(async () => {
  cluster = await startCluster();
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await cluster.api('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  await eventually('the CRD', async () => (await cluster.kubectl(['get', 'widgets'])).code === 0);
});
afterAll(() => cluster?.stop());

function urlOf(object) {
  const { plural } = builtInSchemas.kind(kindOf(object));
  const root = object.apiVersion === 'v1' ? 'api' : 'apis';
  return `/${root}/${object.apiVersion}/namespaces/default/${plural}/${object.metadata.name}`;
}

function comparable(object) {
  const { managedFields: _, generation: __, annotations, ...metadata } = object.metadata;
  const { 'kubectl.kubernetes.io/last-applied-configuration': ___, ...others } = annotations ?? {};
  return { ...object, metadata: { ...metadata, annotations: others } };
}

/** kubectl prints no object once one fails, so those that it names in an error are left out of a second try. */
async function dryRun(items) {
  const list = { apiVersion: 'v1', kind: 'List', items };
  const { code, stdout, stderr } = await cluster.kubectl(['apply', '--dry-run=server', '-ojson', '-f-'], list);
  if (code === 0) return JSON.parse(stdout).items ?? [JSON.parse(stdout)];
  const others = items.filter(({ metadata }) => !stderr.includes(`"${metadata.name}"`));
  expect(others.length, stderr).toBeLessThan(items.length);
  return others.length === 0 ? [] : dryRun(others);
}

/** Applies `first`, lets someone else make the change `drift`, then applies `second`. Returns how many were compared. */
async function compare(cases) {
  const named = cases.map(([first, drift, second]) => {
    const name = `case-${count++}`;
    const [last, desired] = [first, second].map((object) => withFieldAt(object, ['metadata', 'name'], name));
    return { last, drift, desired };
  });
  const list = (side) => ({ apiVersion: 'v1', kind: 'List', items: named.map((each) => each[side]) });
  expect((await cluster.kubectl(['apply', '-f-'], list('last'))).code).toBe(0);
  const predictions = new Map();
  for (const { last, drift, desired } of named) {
    const info = builtInSchemas.kind(kindOf(last));
    const patchType = `application/${info.builtIn ? 'strategic-' : ''}merge-patch+json`;
    await cluster.api('PATCH', urlOf(last), drift, patchType);
    const live = (await cluster.api('GET', urlOf(last))).body;
    const predicted = await cluster.api('PUT', `${urlOf(last)}?dryRun=All`, threeWayMerge(last, desired, live, info));
    predictions.set(last.metadata.name, { predicted, about: JSON.stringify({ last, drift, desired }) });
  }
  const applied = await dryRun(list('desired').items);
  for (const object of applied) {
    const { predicted, about } = predictions.get(object.metadata.name);
    expect.soft(comparable(predicted.body), about).toEqual(comparable(object));
  }
  return applied.length;
}

const app = { name: 'app', image: 'app' };
const [tcp, udp] = ['TCP', 'UDP'].map((protocol) => ({ name: protocol.toLowerCase(), port: 53, protocol }));
const service = (ports, metadata = {}) => ({ apiVersion: 'v1', kind: 'Service', metadata, spec: { ports } });
const widget = (spec, metadata = {}) => ({ apiVersion: 'example.com/v1', kind: 'Widget', metadata, spec });
const budget = (selector) => ({ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', spec: { selector } });

function deployment(pod, spec = {}, metadata = {}) {
  const template = { metadata: { labels: { app: 'a' } }, spec: { containers: [app], ...pod } };
  const selector = { matchLabels: { app: 'a' } };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector, template, ...spec } };
}

test.each([
  ['a strategy changes its type', deployment({}), {}, deployment({}, { strategy: { type: 'Recreate' } })],
  [
    'a volume changes its source',
    deployment({ volumes: [{ name: 'v' }] }),
    {},
    deployment({ volumes: [{ name: 'v', secret: { secretName: 's' } }] }),
  ],
  [
    'a null deletes what another writer set',
    deployment({}),
    { spec: { replicas: 5 } },
    deployment({}, { replicas: null }),
  ],
  ['port 53 is unchanged', service([tcp, udp]), {}, service([tcp, udp], { labels: { a: 'b' } })],
  ['a port joins port 53', service([tcp, udp]), {}, service([tcp, { name: 'web', port: 80 }, udp])],
  ['UDP joins TCP on one port', service([tcp]), {}, service([tcp, udp])],
  [
    'the last annotation goes',
    service([tcp], { annotations: { a: 'b' } }),
    { metadata: { annotations: { c: 'd' } } },
    service([tcp]),
  ],
  ['the last label goes', service([tcp], { labels: { a: 'b' } }), { metadata: { labels: { c: 'd' } } }, service([tcp])],
  [
    'finalizers are only sorted',
    service([tcp], { finalizers: ['x/b', 'x/a'] }),
    {},
    service([tcp], { finalizers: ['x/a', 'x/b'] }),
  ],
  ['the namespace goes unsaid', service([tcp], { namespace: 'default' }), {}, service([tcp])],
  [
    'a selector is replaced whole',
    budget({ matchLabels: { a: 'b' } }),
    { spec: { selector: { matchLabels: { c: 'd' } } } },
    budget({ matchLabels: { a: 'b' } }),
  ],
  [
    'a custom list is replaced',
    widget({ list: [app], gone: 1 }),
    { spec: { other: 1, list: [app, app] } },
    widget({ list: [app], empty: {} }),
  ],
  [
    'a custom null is new or old',
    widget({ old: null }),
    { spec: { old: 1, new: 1 } },
    widget({ old: null, new: null }),
  ],
  [
    'custom finalizers are replaced',
    widget({}),
    { metadata: { finalizers: ['a/b'] } },
    widget({}, { finalizers: ['c/d'] }),
  ],
])('%s', async (_title, ...steps) => {
  expect(await compare([steps])).toBe(1);
});

const name = fc.constantFrom('a', 'b', 'c', 'd');
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const byName = (item, minLength = 0) =>
  fc.uniqueArray(item, { minLength, maxLength: 3, selector: (each) => each.name });
const labels = some({ a: name, b: name });
const container = some(
  {
    name,
    image: name,
    args: fc.array(name, { maxLength: 2 }),
    env: byName(some({ name, value: name }, ['name'])),
    ports: fc.uniqueArray(
      some({ containerPort: fc.constantFrom(53, 80), protocol: fc.constantFrom('TCP', 'UDP') }, [
        'containerPort',
        'protocol',
      ]),
      { selector: JSON.stringify },
    ),
    resources: some({ limits: some({ cpu: fc.constantFrom('1', '1000m', '2') }) }),
  },
  ['name', 'image'],
);
const volume = fc.oneof(
  some({ name, emptyDir: some({}) }, ['name']),
  some({ name, secret: some({ secretName: name }, ['secretName']) }, ['name']),
);
const pod = some({ containers: byName(container, 1), volumes: byName(volume), nodeSelector: labels }, ['containers']);
const metadata = some({
  labels,
  annotations: labels,
  finalizers: fc.uniqueArray(name.map((each) => `example.com/${each}`)),
});
const spec = some({ replicas: fc.nat(2), strategy: some({ type: fc.constantFrom('Recreate', 'RollingUpdate') }) });
const deployments = fc.tuple(pod, spec, metadata).map((parts) => deployment(...parts));
const widgets = fc.tuple(pod, metadata).map((parts) => widget(...parts));

test.each([
  ['Deployments', deployments],
  ['custom objects', widgets],
])('random %s', { timeout: 3_600_000 }, async (_title, objects) => {
  const cases = fc.sample(fc.tuple(objects, fc.oneof(objects, fc.constant({})), objects), fuzzing(40));
  expect(await compare(cases)).toBeGreaterThan(cases.length / 2);
});
