import { afterAll, beforeAll, expect, test } from 'vitest';
import { configMap, deployment, document, pod, validating } from '../asking.js';
import { folderWith, usher } from '../usher.js';
import { type Cluster, startCluster } from './cluster.js';
import { defineKind, enforce, kubectlJson } from './enforce.js';
import { eventually } from './processes.js';

let cluster: Cluster;
let server: Awaited<ReturnType<typeof enforce>>;
const apply = (object) => cluster.kubectl(['apply', '-f', '-'], object);
const refusal = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
const onPods = (operation, resource) => ({
  resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: [operation], resources: [resource] }],
});

beforeAll(async () => {
  cluster = await startCluster();
  const scale = { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' };
  await defineKind(cluster, 'CloneSet.apps.kruise.io', 'clonesets', { version: 'v1alpha1', subresources: { scale } });
  await defineKind(cluster, 'Elasticsearch.elasticsearch.k8s.elastic.co', 'elasticsearches');
  await defineKind(cluster, 'Cluster.kubekey.kubesphere.io', 'clusters', {
    version: 'v1alpha2',
    scope: 'Cluster',
    subresources: { status: {} },
  });
  const guarded = { objectSelector: { matchLabels: { guarded: 'yes' } } };
  const policies = [
    document('MergePolicy', 'limits', {
      match: { kinds: ['Deployment', 'CloneSet.apps.kruise.io'] },
      target: 'PodTemplate',
      patch: {
        metadata: { annotations: { 'example.com/limits': 'set' } },
        spec: { containers: [{ name: '*', resources: { limits: { memory: '1024Mi' } } }] },
      },
    }),
    document('UpdatePolicy', 'no-scale-down', {
      match: { kinds: ['Deployment', 'CloneSet.apps.kruise.io'] },
      fields: { 'spec.replicas': 'IncreaseOnly' },
    }),
    document('UpdatePolicy', 'pod-rules', {
      match: { kinds: ['Pod'] },
      fields: { 'metadata.labels.owner': 'SetOnce', 'spec.containers[name].resources.limits': 'IncreaseOnly' },
    }),
    document('UpdatePolicy', 'watch-data', {
      match: { kinds: ['ConfigMap'] },
      action: 'Warn',
      fields: { data: 'Immutable' },
    }),
    ...validating('no-delete', {
      matchConstraints: { ...onPods('DELETE', 'pods'), ...guarded },
      validations: [{ expression: 'false', message: 'keep it' }],
    }),
    ...validating('no-shell', {
      matchConstraints: onPods('CONNECT', 'pods/exec'),
      validations: [{ expression: "!('sh' in object.command)", reason: 'Forbidden' }],
    }),
  ];
  server = await enforce(cluster, policies, { packs: ['kruise', 'eck', 'kubekey'] });
});

afterAll(async () => {
  await server?.stop();
  await cluster?.stop();
});

test('eck: storage may be respelled and may grow, and usher check says the same', async () => {
  const search = (storage) => ({
    apiVersion: 'elasticsearch.k8s.elastic.co/v1',
    kind: 'Elasticsearch',
    metadata: { name: 'search' },
    spec: {
      nodeSets: [
        {
          name: 'hot',
          volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { resources: { requests: { storage } } } }],
        },
      ],
    },
  });
  for (const storage of ['1Ti', '1024Gi', '2Ti']) expect(await apply(search(storage))).toMatchObject({ code: 0 });

  const cwd = folderWith({ 'old.json': search('2Ti'), 'new.json': search('512Gi') });
  const checked = await usher(['check', 'new.json', '--old', 'old.json', '--format', 'json', ...server.policies], {
    cwd,
  });
  const [{ policy, path, message }] = JSON.parse(checked.stdout).results[0].findings;
  expect([checked.code, policy, message]).toEqual([
    1,
    'eck-volume-claims',
    expect.stringContaining('may only grow: 2Ti to 512Gi'),
  ]);
  expect(await apply(search('512Gi'))).toMatchObject(refusal(`[${policy}] ${path}: ${message}`));
});

test("kruise: a CloneSet's selector is fixed, its template is not, and its schema names its pod", async () => {
  const cloneSet = (image, spec) => ({
    ...deployment({ containers: [{ name: 'app', image }] }, {}, { replicas: 2, ...spec }),
    apiVersion: 'apps.kruise.io/v1alpha1',
    kind: 'CloneSet',
  });
  const created = await kubectlJson(cluster, ['apply', '-f', '-'], cloneSet('app:1'));
  expect(created.spec.template.spec.containers[0].resources).toEqual({ limits: { memory: '1024Mi' } });
  expect(await apply(cloneSet('app:2'))).toMatchObject({ code: 0 });
  expect(await apply(cloneSet('app:2', { selector: { matchLabels: { app: 'other' } } }))).toMatchObject(
    refusal('[kruise-cloneset] spec.selector.matchLabels.app: may not change: web to other'),
  );
  expect(await cluster.kubectl(['scale', 'cloneset/web', '--replicas=1'])).toMatchObject(refusal('[no-scale-down]'));
});

test('a MergePolicy fills in what is missing, and scale is no way round a rule', async () => {
  const ports = ['TCP', 'UDP'].map((protocol) => ({ containerPort: 53, protocol }));
  const containers = [
    { name: 'dns', image: 'dns:1', ports },
    { name: 'own', image: 'own:1', resources: { limits: { memory: '64Mi' } } },
  ];
  const { spec } = await kubectlJson(cluster, ['create', '-f', '-'], deployment({ containers }, {}, { replicas: 2 }));
  expect(spec.template).toMatchObject({
    metadata: { annotations: { 'example.com/limits': 'set' } },
    spec: { containers: [{ ports, resources: { limits: { memory: '1Gi' } } }, containers[1]] },
  });
  expect(await cluster.kubectl(['scale', 'deployment/web', '--replicas=3'])).toMatchObject({ code: 0 });
  expect(await cluster.kubectl(['scale', 'deployment/web', '--replicas=0'])).toMatchObject(
    refusal('[no-scale-down] spec.replicas: may only grow: 3 to 0'),
  );
});

test('nor are status and resize; DELETE and CONNECT are judged too', async () => {
  const containers = (cpu) => [
    { name: 'app', image: 'app:1', resources: { requests: { cpu: '100m' }, limits: { cpu } } },
  ];
  await kubectlJson(
    cluster,
    ['create', '-f', '-'],
    pod({ containers: containers('1') }, { labels: { owner: 'a', guarded: 'yes' } }),
  );
  const patch = (subresource, body) =>
    cluster.kubectl(['patch', 'pod/web', '--subresource', subresource, '-p', JSON.stringify(body)]);

  expect(await patch('status', { metadata: { labels: { owner: 'b' } } })).toMatchObject(
    refusal('[pod-rules] metadata.labels.owner'),
  );
  expect(await patch('resize', { spec: { containers: containers('500m') } })).toMatchObject(
    refusal('may only grow: 1 to 500m'),
  );
  expect(await patch('resize', { spec: { containers: containers('2') } })).toMatchObject({ code: 0 });
  // A 422, of which kubectl prints only the causes.
  expect(await cluster.kubectl(['delete', 'pod/web'])).toMatchObject(refusal('[no-delete] keep it'));
  expect(await cluster.kubectl(['exec', 'web', '--', 'sh'])).toMatchObject(refusal('[no-shell]'));
  expect(await cluster.kubectl(['exec', 'web', '--', 'ls'])).toMatchObject(refusal('does not have a host assigned'));
});

test('a warning reaches kubectl', async () => {
  await apply(configMap());
  expect(await apply(configMap({}, { a: 'two\nlines' }))).toMatchObject({
    code: 0,
    stderr: 'Warning: [watch-data] data.a: may not change: 1 to "two\\nlines"\n',
  });
});

test('kubekey: a patch during a pipeline waits, and succeeds once the status is cleared as the message says', async () => {
  const patch = (...args) =>
    cluster.kubectl(['patch', 'clusters.kubekey.kubesphere.io', 'edge', '--type=merge', ...args]);
  await apply({
    apiVersion: 'kubekey.kubesphere.io/v1alpha2',
    kind: 'Cluster',
    metadata: { name: 'edge' },
    spec: { hosts: 1 },
  });
  expect(await patch('--subresource=status', '-p', '{"status":{"piplineInfo":{"status":"Running"}}}')).toMatchObject({
    code: 0,
  });
  expect(await patch('-p', '{"metadata":{"labels":{"a":"b"}}}')).toMatchObject({ code: 0 });

  const denials = () => server.output.stdout.split('"policies":["kubekey-pipeline"]').length - 1;
  const waiting = patch('-p', '{"spec":{"hosts":2}}');
  await eventually('kubectl to try again', () => denials() >= 2);
  const { status, body } = await cluster.api(
    'PATCH',
    '/apis/kubekey.kubesphere.io/v1alpha2/clusters/edge',
    { spec: { hosts: 3 } },
    'application/merge-patch+json',
  );
  expect([status, body.details]).toEqual([429, { retryAfterSeconds: 3 }]);

  const advice = /kubectl (patch .*)/.exec(body.message)[1].replace('NAME', 'edge').replaceAll("'", '');
  expect(await cluster.kubectl(advice.split(' '))).toMatchObject({ code: 0 });
  expect(await waiting).toMatchObject({ code: 0 });
  expect((await kubectlJson(cluster, ['get', 'clusters.kubekey.kubesphere.io', 'edge'])).spec).toEqual({ hosts: 2 });
});
