import { afterAll, beforeAll, expect, test } from 'vitest';
import { configMap, document } from '../asking.js';
import { type Cluster, startCluster } from './cluster.js';
import { enforce } from './enforce.js';

const PATH = '/api/v1/namespaces/default/configmaps';
const WRITES = 200;
const POLICIES = [
  document('MetadataPolicy', 'label', { match: { kinds: ['ConfigMap'] }, labels: { set: { first: 'x' } } }),
  document('MergePolicy', 'data', { match: { kinds: ['ConfigMap'] }, patch: { data: { second: 'x' } } }),
];

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

test.each([
  ['Fail', 'SIGKILL', ['created whole', 'refused, not stored']],
  ['Fail', 'SIGTERM', ['created whole', 'refused, not stored']],
  ['Ignore', 'SIGKILL', ['created untouched', 'created whole']],
])('under %s, when Usher gets %s in mid-load, each write is one of %j', async (failurePolicy, signal, expected) => {
  const server = await enforce(cluster, POLICIES, { flags: ['--failure-policy', failurePolicy] });
  const statuses = new Map();
  let stopping: Promise<void> | undefined;
  let next = 0;
  async function writer() {
    while (next < WRITES) {
      const name = `${failurePolicy}-${signal}-${next++}`.toLowerCase();
      if (next === WRITES / 2) stopping = server.stop(signal);
      if (next === WRITES - 10) await stopping;
      statuses.set(name, (await cluster.api('POST', PATH, configMap({ name }))).status);
    }
  }
  await Promise.all(Array.from({ length: 8 }, writer));
  await stopping;

  const stored = new Map((await cluster.api('GET', PATH)).body.items.map((item) => [item.metadata.name, item]));
  const outcomes = [...statuses].map(([name, status]) => {
    const object = stored.get(name);
    const marks = [object?.metadata.labels?.first, object?.data.second].filter(Boolean).length;
    if (status === 500) return object ? 'refused, but stored' : 'refused, not stored';
    return status === 201 && object ? `created ${['untouched', 'half mutated', 'whole'][marks]}` : `status ${status}`;
  });
  expect([...new Set(outcomes)].sort()).toEqual(expected);
  if (signal === 'SIGTERM') expect(server.child.exitCode).toBe(0);
});
