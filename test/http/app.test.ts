import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { API_SCHEMAS } from '../../infra/scripts/api-document.js';
import { createApp, loadPolicies, parseJson, stringifyJson } from '../../lib/index.js';
import { configMap, deployment, document, NOW, pod, reviewOf, validating, widget } from '../asking.js';
import { fuzzing } from '../fuzzing.js';

const POLICIES = [
  document('UpdatePolicy', 'frozen', { match: { kinds: ['*'] }, fields: { data: 'Immutable' } }),
  document('MetadataPolicy', 'stamp', { match: { kinds: ['*'] }, annotations: { set: { 'a/b': 'é😀' } } }),
];

function appOf(documents) {
  const log = [];
  const app = createApp(loadPolicies(documents), { log: (entry) => log.push(entry), now: () => NOW });
  async function ask(path, body?, headers = {}) {
    const init =
      body === undefined ? {} : { method: 'POST', body: typeof body === 'string' ? body : stringifyJson(body) };
    const response = await app.request(path, { ...init, headers });
    return { status: response.status, headers: response.headers, body: parseJson(await response.text()) };
  }
  return { app, ask, log };
}

describe('an open app', () => {
  const { app, ask } = appOf(POLICIES);
  const changed = reviewOf(configMap({}, { a: '2' }), configMap());

  test('validate gives a verdict and never a patch; mutate gives a patch and no verdict', async () => {
    const [validated, mutated] = [(await ask('/v1/validate', changed)).body, (await ask('/v1/mutate', changed)).body];
    expect(validated).toMatchObject({
      kind: 'AdmissionReview',
      response: { uid: 'u-1', allowed: false, status: { code: 403 } },
    });
    expect(validated.response).not.toHaveProperty('patch');
    expect(mutated.response).toMatchObject({ allowed: true, patchType: 'JSONPatch' });
    expect(JSON.parse(Buffer.from(mutated.response.patch, 'base64').toString())).toEqual([
      { op: 'add', path: '/metadata/annotations', value: { 'a/b': 'é😀' } },
    ]);
  });

  test.each([
    ['DELETE', reviewOf(null, pod())],
    [
      'CONNECT',
      reviewOf({ apiVersion: 'v1', kind: 'PodExecOptions' }, null, { operation: 'CONNECT', subResource: 'exec' }),
    ],
    ['an eviction', reviewOf({ apiVersion: 'policy/v1', kind: 'Eviction' }, null, { subResource: 'eviction' })],
  ])('%s is allowed, with no patch', async (_, review) => {
    for (const path of ['/v1/validate', '/v1/mutate']) {
      expect((await ask(path, review)).body.response).toEqual({
        uid: 'u-1',
        allowed: true,
        auditAnnotations: { digest: expect.any(String) },
      });
    }
  });

  test.each([
    ['/v1/check', { object: configMap({}, { a: '2' }), oldObject: configMap(), explain: true }, 'Decision'],
    ['/v1/check', changed, 'Decision'],
    [
      '/v1/check/batch',
      { items: [{ object: pod() }, { object: null, oldObject: pod() }, { review: changed }] },
      'BatchResult',
    ],
    ['/v1/merge', { original: pod(), patch: {} }, 'MergeResult'],
    ['/v1/policies', undefined, 'Policies'],
    ['/healthz', undefined, 'Health'],
    ['/v1/check', {}, 'Problem'],
  ])('%s answers as /openapi.json says, with the digest', async (path, body, schema) => {
    const answer = await ask(path, body);
    expect(API_SCHEMAS[schema].safeParse(answer.body).error).toBeUndefined();
    expect(answer.headers.get('usher-digest')).toMatch(/^sha256:[0-9a-f]{64}$/);
    expect((await ask('/openapi.json')).body.paths).toHaveProperty([path]);
  });

  test('big integers, odd keys and unknown fields come back as they were sent', async () => {
    const spec = '{"big":9007199254740993,"__proto__":{"a":1},"constructor":-9223372036854775808}';
    const object = `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"},"spec":${spec}}`;
    for (const [path, body] of [
      ['/v1/check', `{"object":${object}}`],
      ['/v1/merge', `{"original":${object},"patch":{"a":1}}`],
    ]) {
      expect(await (await app.request(path, { method: 'POST', body })).text()).toContain(spec);
    }
  });

  test.each([
    ['/v1/validate', '{"secret', 400, 'not valid JSON'],
    ['/v1/validate', '', 400, 'not valid JSON'],
    ['/v1/validate', [], 400, 'request.uid'],
    ['/v1/check', { object: pod(), oldobject: pod() }, 400, 'did you mean oldObject?'],
    ['/v1/check', { oldObject: pod() }, 400, 'object is required'],
    ['/v1/check', { object: { ...pod(), kind: 'pod' } }, 400, 'did you mean Pod of v1?'],
    ['/v1/check', { object: { apiVersion: 'v1', kind: 'List', items: [] } }, 400, 'object is a list'],
    ['/v1/check', { object: {} }, 400, 'object.apiVersion is required'],
    ['/v1/check', { object: pod(), oldObject: configMap() }, 400, 'object is a Pod, but oldObject is a ConfigMap'],
    ['/v1/check', { object: pod(), cluster: 'x' }, 400, 'no Cluster document is named "x"'],
    ['/v1/check/batch', { items: [{ object: pod() }, { object: 1 }] }, 400, 'items[1]: object must be an object'],
    ['/v1/merge', { original: pod(), patch: { spec: { containers: [{ image: 'a' }] } } }, 400, 'spec.containers'],
    ['/v1/validate', undefined, 405, 'takes POST'],
    ['/t/secret/v1/nothing', undefined, 404, 'no such route'],
  ])('%s with %j is a problem', async (path, body, status, detail) => {
    const answer = await ask(path, body);
    expect(answer).toMatchObject({ status, body: { status, detail: expect.stringContaining(detail) } });
    expect(answer.headers.get('content-type')).toBe('application/problem+json');
    expect(answer.body.detail).not.toContain('secret');
  });

  test.each([
    [{ operation: 'PATCH' }, 'request.operation'],
    [{ object: 'text' }, 'request.object'],
    [{ operation: 'UPDATE' }, 'request.oldObject'],
    [{ kind: null }, 'request.kind'],
    [{ namespace: 1 }, 'request.namespace'],
  ])('a review with a uid and %j is denied, not failed', async (overrides, cause) => {
    const { status, body } = await ask('/v1/validate', reviewOf(pod(), null, overrides));
    expect([status, body.response]).toMatchObject([
      200,
      { uid: 'u-1', allowed: false, status: { message: expect.stringContaining(cause) } },
    ]);
  });
});

describe('identities', () => {
  const hashed = (token, expires?) => ({
    sha256: createHash('sha256').update(token).digest('hex'),
    ...(expires && { expires }),
  });
  const { app, ask, log } = appOf([
    document(
      'Cluster',
      'prod',
      { tokens: [hashed('prod-1'), hashed('prod-2', '2027-01-01'), hashed('prod-0', '2026-01-01')] },
      { labels: { env: 'prod' } },
    ),
    document('Cluster', 'dev', { tokens: [hashed('dev-1')] }),
    document('Client', 'ci', { tokens: [hashed('ci-1')] }),
    ...validating('never', { validations: [{ expression: 'false' }] }, {}, { 'usher/cluster-selector': 'env=prod' }),
  ]);
  const review = reviewOf(pod());

  test.each([
    ['prod-1', '/v1/validate', false],
    ['prod-2', '/v1/validate', false],
    ['prod-1', '/v1/validate?cluster=dev', false],
    ['dev-1', '/v1/validate', true],
    ['ci-1', '/v1/validate', true],
    ['ci-1', '/v1/validate?cluster=prod', false],
  ])('%s at %s is allowed: %s', async (token, path, allowed) => {
    expect((await ask(`/t/${token}${path}`, review)).body.response.allowed).toBe(allowed);
    expect((await ask(path, review, { authorization: `Bearer ${token}` })).body.response.allowed).toBe(allowed);
  });

  test.each([undefined, 'Bearer wrong', 'Bearer prod-0', 'Basic prod-1', `Bearer ${hashed('prod-1').sha256}`])(
    '%s gets 401 before the body is read',
    async (authorization) => {
      const request = new Request('http://usher/v1/validate', {
        method: 'POST',
        body: '{',
        headers: authorization ? { authorization } : {},
      });
      const response = await app.fetch(request);
      expect([response.status, response.headers.get('www-authenticate'), request.bodyUsed]).toEqual([
        401,
        'Bearer',
        false,
      ]);
    },
  );

  test.each([
    ['/v1/check', {}],
    ['/v1/check/batch', {}],
    ['/v1/merge', {}],
    ['/v1/policies', undefined],
  ])("a cluster's token does not open %s", async (path, body) => {
    expect((await ask(`/t/prod-1${path}`, body)).status).toBe(403);
    expect((await ask(path, body)).status).toBe(401);
  });

  test('an expired token is logged under its holder, apart from a wrong one', async () => {
    for (const token of ['prod-0', 'wrong']) await ask(`/t/${token}/v1/validate`, review);
    expect(log.slice(-2)).toMatchObject([
      { verdict: 'expired', cluster: 'prod' },
      { verdict: 'refused', cluster: undefined },
    ]);
  });

  test('a review for an unknown cluster is denied, and logged with its uid', async () => {
    expect((await ask('/t/ci-1/v1/validate?cluster=nope', review)).body.response.status.message).toContain(
      'no Cluster document',
    );
    expect(log.at(-1)).toMatchObject({ verdict: 'denied', uid: 'u-1', policies: ['usher'] });
  });

  test('health and the API document need no token', async () => {
    expect([(await ask('/healthz')).status, (await ask('/openapi.json')).status]).toEqual([200, 200]);
  });

  test('revoking the last token does not open the app', async () => {
    expect((await appOf([document('Cluster', 'a', { tokens: [] })]).ask('/v1/validate', review)).status).toBe(401);
  });

  test('a client asks about any cluster, or has those policies skipped', async () => {
    expect((await ask('/t/ci-1/v1/check', { object: pod(), cluster: 'prod' })).body.allowed).toBe(false);
    expect((await ask('/t/ci-1/v1/check', { object: pod() })).body).toMatchObject({
      allowed: true,
      skipped: [{ policy: 'never' }],
    });
  });

  test('the listing says what applies to each cluster, and shows no hash', async () => {
    const { body } = await ask('/t/ci-1/v1/policies');
    expect(body.clusters).toMatchObject([
      { name: 'dev', policies: [] },
      { name: 'prod', policies: ['never'] },
    ]);
    expect(body.clusters[0].webhookDigest).not.toBe(body.clusters[1].webhookDigest);
    expect(JSON.stringify(body)).not.toContain(hashed('prod-1').sha256);
  });

  test('a decision is logged by names alone, and no token ever is', async () => {
    await ask('/t/prod-1/v1/validate', reviewOf(pod({ hostname: 'from-the-body' })));
    expect(log.at(-1)).toMatchObject({
      cluster: 'prod',
      kind: 'Pod',
      name: 'web',
      user: 'sam',
      verdict: 'denied',
      policies: ['never'],
      durationMs: expect.any(Number),
      digest: expect.stringMatching(/^sha256:/),
    });
    expect(JSON.stringify(log)).not.toMatch(/prod-\d|ci-1|wrong|from-the-body/);
  });
});

test("warnings fit the API server's limits, and hold no control character", async () => {
  const warning = (message, count) =>
    validating(
      'p',
      { validations: Array(count).fill({ expression: 'false', message }) },
      { validationActions: ['Warn'] },
    );
  const warningsOf = async (documents) =>
    (await appOf(documents).ask('/v1/validate', reviewOf(pod()))).body.response.warnings;
  expect(await warningsOf(warning(`a\n\u001b${'b'.repeat(1000)}`, 1))).toEqual([`[p] a ${'b'.repeat(1000)}`]);
  const many = await warningsOf(warning('b'.repeat(1000), 30));
  expect(many.join('').length).toBeLessThanOrEqual(4096);
  expect(many.map(({ length }) => length).slice(0, -1)).toEqual(Array(15).fill(256));
  expect(many.at(-1)).toBe('[usher] 15 more warnings are left out');
});

test('whatever is put anywhere in a review or a manifest, the answer is well formed and no fault is ours', async () => {
  const everything = { kinds: ['*'] };
  const terms = [{ matchExpressions: [{ key: 'a', operator: 'Exists' }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } } };
  const { ask } = appOf([
    document('UpdatePolicy', 'u', {
      match: everything,
      fields: { spec: 'AppendOnly', 'spec.template.spec.containers[name].resources': 'IncreaseOnly' },
    }),
    document('MergePolicy', 'm', {
      match: everything,
      target: 'PodTemplate',
      patch: { spec: { containers: [{ name: '*', env: [{ name: 'A', value: 'b' }] }] } },
    }),
    document('SchedulingPolicy', 's', {
      match: everything,
      affinity,
      tolerations: [{ operator: 'Exists' }],
      nodeSelector: { a: 'b' },
    }),
    document('MetadataPolicy', 'c', { match: everything, claim: { group: 'g' }, labels: { set: { a: 'b' } } }),
  ]);
  const rich = deployment(
    { affinity, tolerations: [{ key: 'a' }] },
    { labels: { a: 'c' }, annotations: { 'claims.usher/g': '{"owner":"c"}' } },
  );
  const places = (value, path = []) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[...path, key], ...places(value[key], [...path, key])])
      : [];
  const damaged = (review) =>
    fc
      .array(
        fc.tuple(
          fc.constantFrom(...places(review).filter((path) => path.length > 1 && path[1] !== 'uid')),
          fc.jsonValue({ maxDepth: 2 }),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((edits) => {
        const copy = JSON.parse(JSON.stringify(review));
        for (const [path, value] of edits.toSorted(([a], [b]) => b.length - a.length)) {
          path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
        }
        return copy;
      });
  const reviews = fc.oneof(
    ...[
      reviewOf(rich),
      reviewOf(rich, deployment()),
      reviewOf(pod(), pod()),
      reviewOf(widget({ a: [1] }), widget({})),
    ].map(damaged),
  );

  const property = fc.asyncProperty(reviews, async (review) => {
    const { object, oldObject } = review.request;
    const checked = await ask('/v1/check', { object, oldObject });
    const answers = [await ask('/v1/mutate', review), await ask('/v1/validate', review)];
    expect([200, 400]).toContain(checked.status);
    for (const { body } of answers) expect(body.response).toMatchObject({ uid: 'u-1', allowed: expect.any(Boolean) });
    expect(stringifyJson([checked, answers])).not.toMatch(/internal error|could not be evaluated/);
  });
  await fc.assert(property, fuzzing(500));
});
