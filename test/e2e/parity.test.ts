import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createApp, loadPolicies, parseManifests, stringifyJson } from '../../lib/index.js';
import { bundle, identity, startLambda, startWorkerd, urlEvent } from '../infra/hosts.js';
import { awsEnvironment, deployableProject, stubAwsEnvironment } from '../infra/project.js';
import { CHECKOUT, startServe, usher } from '../usher.js';
import { startOffline } from './deploy-emulators.js';

const read = (path) => readFileSync(join(CHECKOUT, path), 'utf8');
const POLICIES = [
  read('infra/fleet/policies.yaml'),
  read('lib/packs/kubernetes/claim.yaml'),
  read('test/bench/policy.yaml'),
  JSON.stringify(identity('Cluster', 'prod', ['cluster-token'], { env: 'prod' })),
  JSON.stringify(identity('Cluster', 'staging', ['staging-token'])),
  JSON.stringify(identity('Client', 'ci', ['client-token'])),
  `{apiVersion: usher/v1, kind: MergePolicy, metadata: {name: exact}, spec: {match: {kinds: [Pod]}, patch: {
    metadata: {annotations: {note: "naïve 日本 🚪"}}, spec: {terminationGracePeriodSeconds: 9007199254740993}}}}`,
].join('\n---\n');

const pod = (name, image, annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, annotations },
  spec: { activeDeadlineSeconds: 2n ** 60n + 1n, containers: [{ name: 'web', image }] },
});
const upgrades = read('test/conformance/upgrades.jsonl').trim().split('\n').map(JSON.parse);
const [allowed, denied] = ['allowed', 'denied'].map((name) => read(`test/bench/${name}.json`));

// What is asked, the status it gets, the path, the body and the bearer token.
const REQUESTS = [
  ['an allowed review', 200, '/t/staging-token/v1/validate', allowed],
  ['a denied review', 200, '/t/cluster-token/v1/validate', denied],
  ['a mutation', 200, '/v1/mutate', allowed, 'cluster-token'],
  ['a check with non-ASCII text', 200, '/v1/check', { object: pod('a', 'b', { é: '\u2028🚪"\\' }), cluster: 'prod' }],
  ['a check with no cluster', 200, '/v1/check', { object: pod('a', 'b'), explain: true }],
  ['a body with a BOM', 200, '/v1/check', `\ufeff${stringifyJson({ object: pod('a', 'b') })}`],
  ['upgrades', 200, '/v1/check/batch', { items: upgrades.map((one) => ({ object: one.new, oldObject: one.old })) }],
  ['a merge', 200, '/v1/merge', { original: pod('a', 'b'), patch: { spec: { containers: [{ name: 'c' }] } } }],
  ['the policies of one cluster', 200, '/v1/policies?cluster=prod'],
  ['health', 200, '/healthz'],
  ['broken JSON', 400, '/v1/check', '{"object":'],
  ['a bad item', 400, '/v1/check/batch', { items: [{ object: {} }] }],
  ['a wrong token', 401, '/t/wrong/v1/validate', allowed],
  ["a cluster's token on another route", 403, '/t/cluster-token/v1/policies'],
  ['no such route', 404, '/v2'],
  ['the wrong method', 405, '/v1/check'],
];

const list = (items) => stringifyJson({ apiVersion: 'v1', kind: 'List', items });
const project = deployableProject({
  'policies.yaml': POLICIES,
  'small.json': list([pod('good', 'web:1'), pod('bad', 'web', { é: '🚪' })]),
  'large.json': list(Array.from({ length: 12 }, (_, i) => pod(`p${i}`, 'web', { text: '"\\'.repeat(50_000) }))),
});
const policies = ['--policies', join(project, 'policies.yaml')];
const app = createApp(loadPolicies(parseManifests(POLICIES)));
let [serve, lambda, workerd, offline] = [];

beforeAll(async () => {
  serve = await startServe(policies);
  lambda = await startLambda(await bundle('lambda', policies));
  workerd = await startWorkerd(await bundle('edge', policies));
  offline = await startOffline(project, ['--param', 'policies=policies.yaml']);
});
afterAll(() => Promise.all([serve, lambda, workerd, offline].map((host) => host?.stop())));

async function ofResponse(pending) {
  const response = await pending;
  const [type, digest] = ['content-type', 'usher-digest'].map((name) => response.headers.get(name));
  return { status: response.status, type, digest, body: await response.text() };
}

const ofResult = ({ statusCode, headers, body }) => ofResponse(new Response(body, { status: statusCode, headers }));

async function throughSdk(event) {
  stubAwsEnvironment(offline.url);
  const client = new LambdaClient();
  const { Payload } = await client.send(
    new InvokeCommand({ FunctionName: 'usher-dev', Payload: JSON.stringify(event) }),
  );
  return JSON.parse(Payload.transformToString());
}

test.for(REQUESTS)('every host gives the same bytes for %s', async ([, status, path, sent, token = 'client-token']) => {
  const body = typeof sent === 'object' ? stringifyJson(sent) : sent;
  const init = { method: body ? 'POST' : 'GET', body, headers: { authorization: `Bearer ${token}` } };
  const library = await ofResponse(app.request(path, init));
  expect(library.status, library.body).toBe(status);
  expect({
    serve: await ofResponse(fetch(serve.url + path, init)),
    workerd: await ofResponse(fetch(workerd.url + path, init)),
    lambda: await ofResult(await lambda.invoke(urlEvent(init.method, path, { ...init, base64: true }))),
    sdk: await ofResult(await throughSdk(urlEvent(init.method, path, init))),
  }).toEqual({ serve: library, workerd: library, lambda: library, sdk: library });
});

describe('a remote check prints what a local check prints', () => {
  async function check(args) {
    const env = { ...awsEnvironment(offline.url), USHER_TOKEN: 'client-token' };
    const { stderr, ...rest } = await usher(['check', ...args], { cwd: project, env });
    // Progress shows only when a run is slow.
    return { ...rest, stderr: stderr.replace(/^usher: \w+ \d+ of \d+ .*\n/gm, '') };
  }

  test.for([
    'small.json --cluster prod --explain',
    'small.json --all-clusters --format json',
    'small.json --format sarif',
    'large.json --cluster prod --print-mutated',
  ])('%s', async (line) => {
    const args = line.split(' ');
    const local = await check([...args, ...policies]);
    expect(local.code, local.stderr).toBe(1);
    expect(await check([...args, '--url', serve.url])).toEqual(local);
    expect(await check([...args, '--url', workerd.url])).toEqual(local);
    expect(await check([...args, '--function', 'usher-dev'])).toEqual(local);
  });

  test('and exits 2 for a function that does not exist', async () => {
    expect(await check(['small.json', '--function', 'other'])).toMatchObject({ code: 2, stdout: '' });
  });
});
