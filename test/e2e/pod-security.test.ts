import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { check } from '../../lib/review/check.js';
import { fuzzing } from '../fuzzing.js';
import { LEVELS, wrapped } from '../packs/pod-security-restricted/levels.js';
import { randomPod } from '../packs/pod-security-restricted/random-pod.js';
import { startServe, usher } from '../usher.js';
import { type Cluster, startCluster } from './cluster.js';
import { eventually } from './processes.js';
import { seededDice } from './upgrades/dice.js';

const PACK = ['--policies', 'pack:pod-security-restricted'];
const STRATEGIC = 'application/strategic-merge-patch+json';
const REPLICA_SETS = '/apis/apps/v1/namespaces/default/replicasets';
const pods = (namespace: string) => `/api/v1/namespaces/${namespace}/pods`;

const securityContext = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const container = (name: string, fields = {}) => ({ name, image: 'app:1', securityContext, ...fields });
const podOf = (name: string, spec = {}) => ({
  metadata: { name, labels: { app: name } },
  spec: { containers: [container('app')], initContainers: [container('setup')], ...spec },
});
const OFFENDER = podOf('offender', {
  hostPID: true,
  schedulingGates: [{ name: 'wait' }],
  containers: [container('app', { resources: { requests: { cpu: '1' } } })],
});

/** Updates of a pod that already breaks a rule: the subresource, the patch, and whether it goes through. */
const UPDATES = [
  ['', { metadata: { labels: { a: 'b' }, annotations: { a: 'b' }, finalizers: ['example.com/a'] } }, true],
  ['', [{ op: 'add', path: '/spec/tolerations/-', value: { operator: 'Exists' } }], true],
  ['', { spec: { activeDeadlineSeconds: 60 } }, true],
  ['', { spec: { schedulingGates: null, nodeSelector: { pool: 'a' } } }, true],
  ['/status', { status: { phase: 'Running' } }, true],
  ['/resize', { spec: { containers: [{ name: 'app', resources: { requests: { cpu: '2' } } }] } }, true],
  ['/ephemeralcontainers', { spec: {} }, true],
  ['/ephemeralcontainers', { spec: { ephemeralContainers: [container('debug')] } }, false],
  ['', { spec: { containers: [{ name: 'app', image: 'app:2' }] } }, false],
  ['', { spec: { initContainers: [{ name: 'setup', image: 'app:2' }] } }, false],
] as const;

let cluster: Cluster;

async function create(path: string, object) {
  const { status, body } = await cluster.api('POST', path, object);
  expect(status, body.message).toBe(201);
}

function testUpdates(namespace: string, refusal: string) {
  test.each(UPDATES)(
    "a patch of a violating pod at '%s' with %j: allowed is %s",
    async (subResource, patch, allowed) => {
      const path = `${pods(namespace)}/offender${subResource}?dryRun=All`;
      const { status, body } = await cluster.api(
        'PATCH',
        path,
        patch,
        Array.isArray(patch) ? 'application/json-patch+json' : STRATEGIC,
      );
      expect(status, body.message).toBe(allowed ? 200 : 403);
      if (!allowed) expect(body.message).toContain(refusal);
    },
  );
}

beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

describe("the server's own Pod Security admission", () => {
  beforeAll(async () => {
    for (const name of Object.keys(LEVELS)) {
      await create('/api/v1/namespaces', { metadata: { name } });
      await create(pods(name), wrapped('Pod', OFFENDER));
      const labels = { 'pod-security.kubernetes.io/enforce': name };
      await cluster.api('PATCH', `/api/v1/namespaces/${name}`, { metadata: { labels } }, STRATEGIC);
      const probe = wrapped('Pod', podOf('probe', { hostPID: true }));
      await eventually(name, async () => (await cluster.api('POST', `${pods(name)}?dryRun=All`, probe)).status === 403);
    }
  });

  testUpdates('restricted', 'violates PodSecurity');

  test('gives the same verdicts as the packs on random pods', async () => {
    const { seed, numRuns } = fuzzing(1000);
    const dice = seededDice(seed);
    const tally = {};
    const disagreements = [];
    for (let run = 0; run < numRuns; run++) {
      const object = randomPod(dice, `pod-${run}`);
      if ((await cluster.api('POST', `${pods('default')}?dryRun=All`, object)).status === 422) continue;
      for (const [level, policies] of Object.entries(LEVELS)) {
        const { status, body } = await cluster.api('POST', `${pods(level)}?dryRun=All`, object);
        const { allowed, findings } = check(policies, { object }, { now: 0 });
        tally[`${level} ${status}`] = (tally[`${level} ${status}`] ?? 0) + 1;
        if (status !== (allowed ? 201 : 403)) disagreements.push({ level, object, server: body.message, findings });
      }
    }
    expect(disagreements).toEqual([]);
    expect(Object.values(tally).filter((count) => count > numRuns / 10)).toHaveLength(4);
  });
});

describe('the restricted pack as a webhook', () => {
  let server: Awaited<ReturnType<typeof startServe>>;

  function replicaSet(name: string) {
    const { spec, ...head } = wrapped('ReplicaSet', podOf(name, { hostPID: true }));
    return { ...head, spec: { ...spec, replicas: 3, selector: { matchLabels: { app: name } } } };
  }

  beforeAll(async () => {
    await create(pods('default'), wrapped('Pod', OFFENDER));
    await create(REPLICA_SETS, replicaSet('old'));
    const { certFile, keyFile } = cluster.tls;
    server = await startServe([...PACK, '--tls-cert', certFile, '--tls-key', keyFile]);
    const config = await usher(['webhook-config', ...PACK, '--url', server.url, '--ca-file', certFile]);
    expect(await cluster.kubectl(['apply', '-f', '-'], config.stdout)).toMatchObject({ code: 0 });
    await eventually(
      'the webhook',
      async () => (await cluster.api('POST', `${REPLICA_SETS}?dryRun=All`, replicaSet('probe'))).status === 403,
    );
  });
  afterAll(() => server?.stop());

  testUpdates('default', '[pod-security-baseline-host-namespaces] spec.hostPID');

  test('tells kubectl the container and the field of a template', async () => {
    const { code, stderr } = await cluster.kubectl(['create', 'deployment', 'web', '--image=nginx']);
    expect(code).toBe(1);
    expect(stderr).toContain(
      'spec.template.spec.containers[name=nginx].securityContext.allowPrivilegeEscalation: container "nginx" leaves',
    );
  });

  test('judges an ephemeral container', async () => {
    await create(pods('default'), wrapped('Pod', podOf('good')));
    const debug = (profile: string) =>
      cluster.kubectl(['debug', 'good', '--image=busybox', '--container=debug', `--profile=${profile}`]);
    expect((await debug('sysadmin')).stderr).toContain(
      'spec.ephemeralContainers[name=debug].securityContext.privileged',
    );
    expect(await debug('restricted')).toMatchObject({ code: 0 });
  });

  test('lets a violating ReplicaSet scale down and go, but not change its template', async () => {
    const patch = (spec) => cluster.api('PATCH', `${REPLICA_SETS}/old`, { spec }, STRATEGIC);
    expect(await cluster.kubectl(['scale', 'replicaset/old', '--replicas=2'])).toMatchObject({ code: 0 });
    expect(await patch({ replicas: 0 })).toMatchObject({ status: 200, body: { spec: { replicas: 0 } } });
    expect(await patch({ template: { metadata: { labels: { a: 'b' } } } })).toMatchObject({ status: 403 });
    expect(await cluster.api('DELETE', `${REPLICA_SETS}/old`)).toMatchObject({ status: 200 });
  });
});
