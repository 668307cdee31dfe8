import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { document, validating } from '../asking.js';
import { folderWith, startServe, usher } from '../usher.js';
import type { Cluster } from './cluster.js';
import { eventually } from './processes.js';

/** Serves `documents` and `packs` over HTTPS, points the cluster at them, and waits until it calls both webhooks. */
export async function enforce(
  cluster: Cluster,
  documents: object[],
  { packs = [] as string[], flags = [] as string[] } = {},
) {
  const mark = randomUUID();
  const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['limitranges'] };
  const probes = [
    document('MetadataPolicy', 'probe-mutate', { match: { kinds: ['LimitRange'] }, labels: { set: { mark } } }),
    ...validating('probe-validate', {
      matchConstraints: { resourceRules: [rule] },
      validations: [{ expression: 'false', messageExpression: 'object.metadata.labels.mark' }],
    }),
  ];
  const folder = folderWith({ 'policies.json': { apiVersion: 'v1', kind: 'List', items: [...documents, ...probes] } });
  const policies = [folder, ...packs.map((name) => `pack:${name}`)].flatMap((source) => ['--policies', source]);
  const { certFile, keyFile } = cluster.tls;
  const server = await startServe([...policies, '--tls-cert', certFile, '--tls-key', keyFile]);
  const config = await usher(['webhook-config', ...policies, '--url', server.url, '--ca-file', certFile, ...flags]);
  expect(await cluster.kubectl(['apply', '-f', '-'], config.stdout)).toMatchObject({ code: 0 });
  await eventually('the webhooks', async () => {
    const { body } = await cluster.api('POST', '/api/v1/namespaces/default/limitranges?dryRun=All', {
      metadata: { name: 'probe' },
    });
    return body.message?.includes(mark);
  });
  return { ...server, policies };
}

/** Defines a custom kind that takes any content, with the subresources given. */
export async function defineKind(
  cluster: Cluster,
  name: string,
  plural: string,
  { version = 'v1', scope = 'Namespaced', subresources = {} } = {},
) {
  const [kind, ...domain] = name.split('.');
  const group = domain.join('.');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const { status } = await cluster.api('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema, subresources }],
    },
  });
  expect(status).toBe(201);
  await eventually(name, async () => (await cluster.kubectl(['get', `${plural}.${group}`])).code === 0);
}

/** Runs kubectl, which must succeed, and returns the object it prints. */
export async function kubectlJson(cluster: Cluster, args: string[], input?: unknown) {
  const { code, stdout, stderr } = await cluster.kubectl([...args, '-o', 'json'], input);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}
