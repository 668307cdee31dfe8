import { describe, expect, test } from 'vitest';
import { asking, deployment, document, pod, widget } from '../asking.js';

const merging = (patch, more = {}, kinds = ['Pod']) =>
  asking(document('MergePolicy', 'merge', { match: { kinds }, patch, ...more }));
const app = (fields) => ({ containers: [{ name: 'app', image: 'app:1', ...fields }] });
const port = (containerPort, protocol, name?) => ({ containerPort, protocol, ...(name && { name }) });
const env = (name, value) => ({ name, value });
const fromField = { name: 'A', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };

describe('a container', () => {
  // Each row: what the container has, the patch, and the result under Keep and under Replace. `same` is no patch.
  const same = undefined;
  test.each([
    ['a gap is filled', {}, { workingDir: '/a' }, { workingDir: '/a' }, { workingDir: '/a' }],
    ['a value conflicts', { workingDir: '/a' }, { workingDir: '/b' }, same, { workingDir: '/b' }],
    [
      'a quantity is not respelled',
      { resources: { limits: { cpu: '500m' } } },
      { resources: { limits: { cpu: 0.5 } } },
      same,
      same,
    ],
    ['false is no change from unset', {}, { tty: false }, same, same],
    ['null removes', { workingDir: '/a' }, { workingDir: null }, same, {}],
    ['null makes no parent', {}, { securityContext: { privileged: null } }, same, same],
    [
      'port 53 survives twice',
      { ports: [port(53, 'TCP'), port(53, 'UDP')] },
      { ports: [port(53, 'UDP', 'dns')] },
      ...Array(2).fill({ ports: [port(53, 'TCP'), port(53, 'UDP', 'dns')] }),
    ],
    [
      'a port with no protocol is TCP',
      { ports: [port(53, 'UDP')] },
      { ports: [{ containerPort: 53 }] },
      ...Array(2).fill({ ports: [port(53, 'UDP'), { containerPort: 53 }] }),
    ],
    [
      'duplicate env names survive',
      { env: [env('A', '1'), env('A', '2')] },
      { env: [env('B', '3')] },
      ...Array(2).fill({ env: [env('A', '1'), env('A', '2'), env('B', '3')] }),
    ],
    ['value never joins valueFrom', { env: [fromField] }, { env: [env('A', 'x')] }, same, { env: [env('A', 'x')] }],
    ['an empty variable is set', { env: [{ name: 'A' }] }, { env: [env('A', 'x')] }, same, { env: [env('A', 'x')] }],
    [
      'an item is deleted',
      { env: [env('A', '1'), env('B', '2')] },
      { env: [{ name: 'A', $patch: 'delete' }] },
      same,
      { env: [env('B', '2')] },
    ],
    [
      'a probe has one handler',
      { livenessProbe: { exec: { command: ['a'] } } },
      { livenessProbe: { tcpSocket: { port: 1 } } },
      same,
      { livenessProbe: { tcpSocket: { port: 1 } } },
    ],
    [
      'envFrom is joined',
      { envFrom: [{ secretRef: { name: 'a' } }] },
      { envFrom: [{ secretRef: { name: 'b' } }, { secretRef: { name: 'a' } }] },
      ...Array(2).fill({ envFrom: [{ secretRef: { name: 'a' } }, { secretRef: { name: 'b' } }] }),
    ],
    [
      'a flag is joined with its value',
      { args: ['--mode', 'info', '-v'] },
      { args: ['--level', 'info', '-v'] },
      ...Array(2).fill({ args: ['--mode', 'info', '-v', '--level', 'info'] }),
    ],
    [
      'arguments go with their command',
      { command: ['a'], args: ['1'] },
      { command: ['b'], args: ['2'] },
      same,
      { command: ['b'], args: ['2'] },
    ],
    [
      'another volume at the same path',
      { volumeMounts: [{ name: 'own', mountPath: '/m' }] },
      { volumeMounts: [{ name: 'ca', mountPath: '/m', subPath: 'a' }] },
      same,
      { volumeMounts: [{ name: 'ca', mountPath: '/m', subPath: 'a' }] },
    ],
    ['a command is one value', { command: ['sh', '-c'] }, { command: ['app'] }, same, { command: ['app'] }],
    ['a list is replaced on request', { args: ['a'] }, { args: [{ $patch: 'replace' }, 'b'] }, same, { args: ['b'] }],
    [
      'a profile is of one type',
      { securityContext: { seccompProfile: { type: 'Localhost', localhostProfile: 'p' } } },
      { securityContext: { seccompProfile: { type: 'RuntimeDefault' } } },
      same,
      { securityContext: { seccompProfile: { type: 'RuntimeDefault' } } },
    ],
  ])('%s', (_, own, patch, kept, replaced) => {
    for (const [onConflict, expected] of Object.entries({ Keep: kept, Replace: replaced })) {
      const policy = merging({ spec: { containers: [{ name: '*', ...patch }] } }, { onConflict });
      const result = policy.mutate(pod(app(own)));
      expect(result.object, onConflict).toEqual(pod(app(expected ?? own)));
      expect(result.patch.length > 0).toBe(expected !== same);
      expect(policy.mutate(result.object).patch).toEqual([]);
    }
  });
});

test.each(['Keep', 'Replace'])('containers keep their places, and a named one beats "*", under %s', (onConflict) => {
  const containers = [
    { name: 'side', image: 'side:1' },
    { name: 'b', workingDir: '/b' },
    { name: '*', workingDir: '/all' },
  ];
  const { object } = merging({ spec: { containers } }, { onConflict }).mutate(
    pod({ containers: [{ name: 'a' }, { name: 'b' }] }),
  );
  expect(object.spec.containers).toEqual([
    { name: 'a', workingDir: '/all' },
    { name: 'b', workingDir: '/b' },
    { name: 'side', image: 'side:1', workingDir: '/all' },
  ]);
});

test('"*" makes no list', () => {
  expect(merging({ spec: { initContainers: [{ name: '*', tty: true }] } }).mutate(pod()).patch).toEqual([]);
});

test('a volume has one source, and an empty one is written', () => {
  const volumes = [
    { name: 'a', emptyDir: {} },
    { name: 'b', emptyDir: {} },
  ];
  const own = { name: 'a', secret: { secretName: 's' } };
  expect(merging({ spec: { volumes } }).mutate(pod({ volumes: [own] })).object.spec.volumes).toEqual([own, volumes[1]]);
  expect(
    merging({ spec: { volumes } }, { onConflict: 'Replace' }).mutate(pod({ volumes: [own] })).object.spec.volumes,
  ).toEqual(volumes);
});

test('an item that the server has since defaulted is not added again', () => {
  const volume = (fields) => ({
    volumes: [{ name: 'v', projected: { sources: [{ serviceAccountToken: { path: 't', ...fields } }] } }],
  });
  expect(merging({ spec: volume({}) }).mutate(pod(volume({ expirationSeconds: 3600 }))).patch).toEqual([]);
});

test('a toleration with no operator is the same as one with Equal', () => {
  const policy = merging({ spec: { tolerations: [{ key: 'a', value: 'b' }] } });
  expect(policy.mutate(pod({ tolerations: [{ key: 'a', operator: 'Equal', value: 'b' }] })).patch).toEqual([]);
});

test('named items of a list with no schema merge by name', () => {
  const policy = merging({ spec: { sets: [{ name: 'a', size: 1, zone: 'x' }] } }, {}, ['Widget.example.com']);
  expect(policy.mutate(widget({ sets: [{ name: 'a', size: 3 }] })).object.spec.sets).toEqual([
    { name: 'a', size: 3, zone: 'x' },
  ]);
});

test.each([
  ['v1', 'Pod', ''],
  ['v1', 'ReplicationController', '/spec/template'],
  ['apps/v1', 'ReplicaSet', '/spec/template'],
  ['apps/v1', 'Deployment', '/spec/template'],
  ['apps/v1', 'StatefulSet', '/spec/template'],
  ['apps/v1', 'DaemonSet', '/spec/template'],
  ['batch/v1', 'Job', '/spec/template'],
  ['batch/v1', 'CronJob', '/spec/jobTemplate/spec/template'],
  ['example.com/v1', 'Widget', '/spec/pods'],
])('PodTemplate reaches the pod of %s %s', (apiVersion, kind, at) => {
  const policy = asking(
    document('KindSchema', 'widget', { kind: 'Widget.example.com', podTemplate: 'spec.pods' }),
    document('MergePolicy', 'merge', {
      match: { kinds: ['*'] },
      target: 'PodTemplate',
      patch: { spec: { hostname: 'h' } },
    }),
  );
  const body = at
    .split('/')
    .slice(1)
    .reduceRight((inner, key) => ({ [key]: inner }), { spec: pod().spec });
  const { patch } = policy.mutate({ apiVersion, kind, metadata: { name: 'x', namespace: 'default' }, ...body });
  expect(patch).toEqual([{ op: 'add', path: `${at}/spec/hostname`, value: 'h' }]);
});

test("a check returns the author's manifest with only the policy's changes, and no default", () => {
  const patch = {
    spec: { containers: [{ name: '*', resources: { limits: { cpu: '1' } }, ports: [{ name: '*', hostIP: '::1' }] }] },
  };
  const sent = deployment(app({ ports: [{ containerPort: 80 }], resources: { requests: { cpu: 0.5 } } }));
  const decision = merging(patch, { target: 'PodTemplate' }, ['Deployment']).check(sent);
  expect(decision.object).toEqual(
    deployment(
      app({
        ports: [{ containerPort: 80, hostIP: '::1' }],
        resources: { requests: { cpu: 0.5 }, limits: { cpu: '1' } },
      }),
    ),
  );
  expect(decision.mutations.map(({ policy, path }) => `${policy} ${path}`)).toEqual([
    'merge spec.template.spec.containers[name=app].ports[containerPort=80].hostIP',
    'merge spec.template.spec.containers[name=app].resources.limits.cpu',
  ]);
});

describe('lists that Kubernetes gives no key', () => {
  test('a sysctl is not listed twice', () => {
    const sysctl = (value) => ({ securityContext: { sysctls: [{ name: 'a.b', value }] } });
    expect(merging({ spec: sysctl('2') }).mutate(pod(sysctl('1'))).patch).toEqual([]);
    expect(merging({ spec: sysctl('2') }, { onConflict: 'Replace' }).mutate(pod(sysctl('1'))).object).toEqual(
      pod(sysctl('2')),
    );
  });

  test.each([{ metadata: { name: 'data' } }, { metadata: { name: '*' } }, { name: '*' }])(
    '%j names a claim template',
    (key) => {
      const stateful = (spec) => ({
        ...deployment({}, {}, { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] }),
        kind: 'StatefulSet',
      });
      const policy = merging({ spec: { volumeClaimTemplates: [{ ...key, spec: { storageClassName: 'fast' } }] } }, {}, [
        'StatefulSet',
      ]);
      const { object } = policy.mutate(stateful({}));
      expect(object).toEqual(stateful({ storageClassName: 'fast' }));
      // Applying the manifest again resets the list, and the server accepts only what it has stored.
      expect(policy.mutate(stateful({}), object).object).toEqual(object);
    },
  );
});

test("stringData in a patch is the Secret's data", () => {
  const secret = (fields) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', namespace: 'default' },
    ...fields,
  });
  const patch = { stringData: { a: 'policy', b: 'policy' } };
  const [own, policy] = ['own', 'policy'].map(btoa);
  expect(merging(patch, {}, ['Secret']).mutate(secret({ data: { a: own } })).object).toEqual(
    secret({ data: { a: own, b: policy } }),
  );
  expect(
    merging(patch, { onConflict: 'Replace' }, ['Secret']).check(secret({ stringData: { a: 'own' } })).object,
  ).toEqual(secret({ stringData: {}, data: { a: policy, b: policy } }));
});

test('a check keeps the order that a replaced list is given', () => {
  const [first, old] = ['first', 'old'].map((name) => ({ name, image: 'a:1' }));
  const policy = merging({ spec: { initContainers: [{ $patch: 'replace' }, first, old] } }, { onConflict: 'Replace' });
  expect(policy.check(pod({ initContainers: [old] })).object.spec.initContainers).toEqual([first, old]);
});

test.each([
  [
    { priorityClassName: 'high' },
    { priority: 0, preemptionPolicy: 'PreemptLowerPriority' },
    { priorityClassName: 'high' },
  ],
  [{ serviceAccountName: null }, { serviceAccountName: 'admin', serviceAccount: 'admin' }, {}],
])('%j drops what the server derived from the old value', (spec, own, expected) => {
  expect(merging({ spec }, { onConflict: 'Replace' }).mutate(pod(own)).object).toEqual(pod(expected));
});

test.each([
  [
    'changed and changed back',
    [
      { name: '*', resources: { limits: { cpu: '1' } } },
      { name: 'app', tty: true, resources: { limits: { cpu: '500m' } } },
    ],
  ],
  [
    'cleared and written again',
    [{ $patch: 'replace' }, { name: 'app', image: 'app:1', tty: true, resources: { limits: { cpu: '500m' } } }],
  ],
])('a quantity that is %s keeps its spelling', (_, containers) => {
  const { patch } = merging({ spec: { containers } }, { onConflict: 'Replace' }).mutate(
    pod(app({ resources: { limits: { cpu: 0.5 } } })),
  );
  expect(patch).toEqual([{ op: 'add', path: '/spec/containers/0/tty', value: true }]);
});
