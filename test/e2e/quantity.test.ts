import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Quantity } from '../../lib/quantity/quantity.js';
import { fuzzing } from '../fuzzing.js';
import { oddSpellings, spellings } from '../quantity/spellings.js';
import { type Cluster, startCluster } from './cluster.js';
import { eventually } from './processes.js';

let cluster: Cluster;
const dryRun = (resource, object) => cluster.api('POST', `/api/v1/namespaces/default/${resource}?dryRun=All`, object);

// Each is true if the server's CEL gives what the ConfigMap says that Usher gives.
const sameAs = (name, quantity) => [
  `(${quantity}.isInteger() ? string(${quantity}.asInteger()) : 'none') == object.data.${name}Integer`,
  `${quantity}.asApproximateFloat() == double(object.data.${name}Float)`,
];
const [a, b] = ['quantity(object.data.a)', 'quantity(object.data.b)'];
const expressions = [
  `string(${a}.compareTo(${b})) == object.data.order`,
  ...sameAs('a', a),
  ...sameAs('sum', `${a}.add(${b})`),
  ...sameAs('difference', `${a}.sub(${b})`),
];

beforeAll(async () => {
  cluster = await startCluster();
  const create = (kind, resource, spec) =>
    cluster.api('POST', `/apis/admissionregistration.k8s.io/v1/${resource}`, { kind, metadata: { name: 'q' }, spec });
  await create('ValidatingAdmissionPolicy', 'validatingadmissionpolicies', {
    matchConstraints: {
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
    },
    validations: expressions.map((expression) => ({ expression })),
  });
  await create('ValidatingAdmissionPolicyBinding', 'validatingadmissionpolicybindings', {
    policyName: 'q',
    validationActions: ['Warn'],
  });
  await eventually('the policy', async () => (await dryRun('configmaps', { metadata: { name: 'q' } })).warnings[0]);
});
afterAll(() => cluster?.stop());

/** A device's capacity is neither rounded nor checked for sign, as a container's resources are. */
async function respelled(value: string) {
  const { status, body } = await cluster.api('POST', '/apis/resource.k8s.io/v1/resourceslices?dryRun=All', {
    metadata: { name: 'q' },
    spec: {
      driver: 'example.com',
      allNodes: true,
      pool: { name: 'q', resourceSliceCount: 1 },
      devices: [{ name: 'q', capacity: { q: { value } } }],
    },
  });
  return status === 400 ? undefined : body.spec.devices[0].capacity.q.value;
}

test('accepts and respells what the API server does', async () => {
  const differences = [];
  for (const input of new Set(fc.sample(fc.oneof(spellings, oddSpellings), fuzzing(1500)))) {
    const [server, usher] = [await respelled(input), Quantity.tryParse(input)?.toString()];
    // The server leaves some spellings alone, such as +1. It must then leave ours alone too.
    const agrees = server === input && usher !== undefined ? (await respelled(usher)) === usher : server === usher;
    if (!agrees) differences.push({ input, server, usher });
  }
  expect(differences).toEqual([]);
});

test("computes what the API server's CEL does", async () => {
  const differences = [];
  const facts = (name, quantity) => ({
    [`${name}Integer`]: String(quantity.toBigInt() ?? 'none'),
    [`${name}Float`]: String(quantity.toApproximateNumber()),
  });
  for (const [first, second] of fc.sample(fc.tuple(spellings, spellings), fuzzing(1000))) {
    const [x, y] = [Quantity.parse(first), Quantity.parse(second)];
    const data = {
      a: first,
      b: second,
      order: String(x.compare(y)),
      ...facts('a', x),
      ...facts('sum', x.add(y)),
      ...facts('difference', x.subtract(y)),
    };
    const { status, warnings } = await dryRun('configmaps', { metadata: { name: 'q' }, data });
    if (status !== 201 || warnings.length > 0) differences.push({ data, warnings });
  }
  expect(differences.slice(0, 5)).toEqual([]);
});
