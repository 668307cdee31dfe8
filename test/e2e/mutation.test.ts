import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { configMap, deployment, document, pod, validating } from '../asking.js';
import { type Cluster, startCluster } from './cluster.js';
import { enforce, kubectlJson } from './enforce.js';
import { eventually } from './processes.js';

let cluster: Cluster;
let server: Awaited<ReturnType<typeof enforce>> | undefined;

async function serve(...documents) {
  const previous = server;
  server = await enforce(cluster, documents.flat());
  await previous?.stop();
}

const json = (line: string, input?) => kubectlJson(cluster, line.split(' '), input);
const create = (object) => json('create -f -', object);
const dryRun = (object) => cluster.kubectl(['create', '--dry-run=server', '-o', 'json', '-f', '-'], object);

const has = (key) => ({ key, operator: 'Exists' });
const required = (...terms) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
      },
    },
  },
});
const [a, b, x, y] = ['a', 'b', 'x', 'y'].map(has);
const selecting = (name, kinds = ['*']) => ({ kinds, objectSelector: { matchLabels: { case: name } } });
const labelled = (name, more = {}) => ({ name, labels: { case: name }, ...more });

beforeAll(async () => {
  cluster = await startCluster();
});

afterAll(async () => {
  await server?.stop();
  await cluster?.stop();
});

describe('scheduling', () => {
  const spread = (maxSkew) => [{ maxSkew, labelSelector: {}, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' }];
  const contested = { nodeSelector: { pool: 'policy' }, topologySpreadConstraints: spread(2), schedulerName: 'ours' };
  const preferences = (...keys) => ({
    nodeAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: keys.map((key) => ({
        weight: 1,
        preference: { matchExpressions: [has(key)] },
      })),
    },
    podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: keys.map((topologyKey) => ({ topologyKey })) },
  });
  beforeAll(() =>
    serve(
      document('SchedulingPolicy', 'product', { match: selecting('product'), ...required([x], [y]) }),
      document('SchedulingPolicy', 'join', { match: selecting('join'), affinity: preferences('a', 'b') }),
      document('SchedulingPolicy', 'keep', { match: selecting('keep'), ...contested }),
      document('SchedulingPolicy', 'replace', { match: selecting('replace'), ...contested, onConflict: 'Replace' }),
      document('SchedulingPolicy', 'zone-b', {
        match: selecting('nowhere'),
        ...required([{ key: 'zone', operator: 'In', values: ['b'] }]),
      }),
      {
        apiVersion: 'kupid.gardener.cloud/v1alpha1',
        kind: 'PodSchedulingPolicy',
        metadata: { name: 'kupid' },
        spec: { podSelector: { matchLabels: { app: 'web' } }, nodeSelector: { by: 'kupid' } },
      },
    ),
  );

  test('required terms multiply, an empty one stays empty, and too many are refused', async () => {
    const { spec } = await create(pod(required([a], [], [b]), labelled('product')));
    expect(spec).toMatchObject(JSON.parse(JSON.stringify(required([a, x], [a, y], undefined, [b, x], [b, y]))));
    expect(spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[2]).toEqual({});
    const many = Array.from({ length: 200 }, (_, index) => [has(`k${index}`)]);
    expect((await dryRun(pod(required(...many), labelled('product', { name: 'many' })))).stderr).toMatch(
      /\[product\].*more than 256 terms/,
    );
  });

  test('preferences are joined without duplicates', async () => {
    expect((await create(pod({ affinity: preferences('b', 'c') }, labelled('join')))).spec.affinity).toEqual(
      preferences('b', 'c', 'a'),
    );
  });

  test("Keep warns and leaves the pod's own values; Replace does neither; default-scheduler yields to both", async () => {
    const own = { nodeSelector: { pool: 'own' }, topologySpreadConstraints: spread(1) };
    const [kept, replaced] = [await dryRun(pod(own, labelled('keep'))), await dryRun(pod(own, labelled('replace')))];
    expect(JSON.parse(kept.stdout).spec).toMatchObject({ ...own, schedulerName: 'ours' });
    expect(kept.stderr.match(/Warning: \[keep\] .*kept the pod's own value/g)).toHaveLength(2);
    expect([JSON.parse(replaced.stdout).spec, replaced.stderr]).toMatchObject([contested, '']);
  });

  test('criteria that no node can meet are a warning', async () => {
    const { code, stderr } = await dryRun(pod({ nodeSelector: { zone: 'a' } }, labelled('nowhere')));
    expect([code, stderr]).toEqual([
      0,
      expect.stringContaining("no node can match the criteria of policy zone-b and of the pod's own spec"),
    ]);
  });

  test("a kupid policy reads the template's labels, in its own namespace", async () => {
    const selectorIn = async (namespace) =>
      JSON.parse((await dryRun(deployment({}, { namespace }))).stdout).spec.template.spec.nodeSelector;
    expect([await selectorIn('default'), await selectorIn('kube-public')]).toEqual([{ by: 'kupid' }, undefined]);
  });
});

test('ownership moves with the policies, and leaves no stale mark', async () => {
  const claimant = (name, claim = {}) =>
    document('MetadataPolicy', name, {
      match: { kinds: ['ConfigMap'] },
      claim: { group: 'team', ...claim },
      labels: { default: { owner: name }, set: { [`only-${name}`]: 'yes' }, remove: ['legacy'] },
    });
  const marksOf = (name) => ({ owner: name, [`only-${name}`]: 'yes' });
  let touches = 0;
  const touch = async (...annotations) =>
    (await json(['annotate --overwrite configmap/settings', `touch=${touches++}`, ...annotations].join(' '))).metadata;

  await serve(claimant('low'));
  const backup = await create(configMap({ labels: { legacy: 'x' } }));
  expect(backup.metadata.labels).toEqual(marksOf('low'));

  await serve(claimant('low'), claimant('high', { priority: 1 }));
  expect((await touch('claims.usher/team={"version":1,"owner":"high"}')).labels).toEqual(marksOf('low'));
  const { labels, annotations } = backup.metadata;
  expect((await create(configMap({ name: 'restored', labels, annotations }))).metadata.labels).toEqual(marksOf('high'));

  await serve(claimant('low'), claimant('high', { priority: 1, preemption: 'Always' }));
  expect((await touch()).labels).toEqual(marksOf('high'));

  await serve(claimant('low'));
  expect((await touch()).labels).toEqual(marksOf('low'));

  await serve(
    document('MetadataPolicy', 'other', { match: { kinds: ['ConfigMap'] }, annotations: { set: { other: 'x' } } }),
  );
  const released = await touch();
  expect([released.labels, Object.keys(released.annotations)]).toEqual([undefined, ['other', 'touch']]);
});

test('a policy for every kind leaves access reviews alone, and a priority class is worked out again', async () => {
  await create({ apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 1000 });
  await serve(
    document('MetadataPolicy', 'everything', { match: { kinds: ['*'] }, labels: { set: { team: 'a' } } }),
    document('MergePolicy', 'urgent', { match: { kinds: ['Pod'] }, patch: { spec: { priorityClassName: 'high' } } }),
  );
  expect(await cluster.kubectl(['auth', 'can-i', 'get', 'pods'])).toMatchObject({ code: 0, stdout: 'yes\n' });
  expect(JSON.parse((await dryRun(pod())).stdout)).toMatchObject({
    metadata: { labels: { team: 'a' } },
    spec: { priority: 1000 },
  });
});

describe('objects that were there before the policies', () => {
  const job = {
    ...deployment({ restartPolicy: 'Never' }, { name: 'job' }, { selector: undefined }),
    apiVersion: 'batch/v1',
    kind: 'Job',
  };
  const steered = { ...required([x], [y]), tolerations: [has('dedicated')] };

  beforeAll(async () => {
    await serve();
    const held = pod({}, { name: 'held', finalizers: ['example.com/hold'] });
    for (const object of [pod({}, { name: 'old' }), held, job, deployment({}, { name: 'old' }, { replicas: 0 })])
      await create(object);
    await cluster.kubectl(['delete', 'pod/held', '--wait=false']);
    await serve(
      document('SchedulingPolicy', 'steer', { match: { kinds: ['*'] }, ...steered }),
      document('MergePolicy', 'stamp', {
        match: { kinds: ['*'] },
        target: 'PodTemplate',
        onConflict: 'Replace',
        patch: {
          metadata: { labels: { app: 'stamped', team: 'a' } },
          spec: { ephemeralContainers: [{ name: '*', workingDir: '/debug' }] },
        },
      }),
      document('MetadataPolicy', 'rival', { match: selecting('fight', ['Pod']), labels: { set: { team: 'b' } } }),
      validating('never', {
        matchConditions: [{ name: 'held', expression: "request.name == 'held'" }],
        validations: [{ expression: 'false' }],
      }),
    );
  });

  test("a Pod and a Job can still be updated, and only a pod's metadata is touched", async () => {
    const updated = await json('patch pod/old -p {"metadata":{"labels":{"a":"b"}}}');
    expect([updated.metadata.labels.team, updated.spec.affinity]).toEqual(['a', undefined]);
    expect((await json('patch job/job -p {"spec":{"parallelism":2}}')).spec.template.spec.affinity).toBeUndefined();
  });

  test('scaling and labelling start no rollout; a new image brings the criteria', async () => {
    expect((await json('patch deployment/old -p {"metadata":{"labels":{"a":"b"}}}')).metadata.generation).toBe(1);
    expect(
      (await json('patch deployment/old -p {"spec":{"minReadySeconds":1}}')).spec.template.spec.affinity,
    ).toBeUndefined();
    expect((await json('set image deployment/old app=app:2')).spec.template.spec).toMatchObject(steered);
  });

  test('an ephemeral container is changed through its subresource', async () => {
    expect(
      await cluster.kubectl(['debug', 'old', '--image=debug:1', '--container=debug', '--profile=general']),
    ).toMatchObject({ code: 0 });
    expect((await json('get pod/old')).spec.ephemeralContainers).toMatchObject([
      { name: 'debug', workingDir: '/debug' },
    ]);
  });

  test('a fight is reported by name', async () => {
    expect((await dryRun(pod({}, labelled('fight')))).stderr).toContain(
      'policies rival and stamp fight over this field',
    );
  });

  test('a finalizer can be removed from an object being deleted, past a policy that refuses all else', async () => {
    expect((await cluster.kubectl(['label', 'pod/held', 'a=b'])).stderr).toContain('[never]');
    expect(
      (await json('patch pod/held --type=merge -p {"metadata":{"finalizers":null}}')).metadata.labels,
    ).toBeUndefined();
  });

  test('a mutated Deployment settles on one ReplicaSet, whose pods carry the criteria once', async () => {
    await cluster.kubectl(['delete', 'deployment/old', 'job/job', 'pod/old']);
    cluster.startControllers(['deployment', 'replicaset']);
    await create(deployment(required([a], [b]), {}, { replicas: 2 }));
    const settled = (replicas) =>
      eventually(
        `${replicas} pods`,
        async () => (await json('get deployment/web')).status.updatedReplicas === replicas,
      );
    await settled(2);
    await cluster.kubectl(['scale', 'deployment/web', '--replicas=3']);
    await settled(3);

    expect((await json('get replicasets')).items).toHaveLength(1);
    const { items } = await json('get pods -l pod-template-hash');
    expect(items).toHaveLength(3);
    for (const { metadata, spec } of items) {
      expect(metadata.labels).toMatchObject({ app: 'web', team: 'a' });
      expect(spec.affinity).toEqual(required([a, x], [a, y], [b, x], [b, y]).affinity);
      expect(spec.tolerations.filter(({ key }) => key === 'dedicated')).toHaveLength(1);
    }
  });
});
