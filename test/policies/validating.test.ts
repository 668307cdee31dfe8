import { describe, expect, test } from 'vitest';
import { asking, configMap, deployment, document, pod, validating, widget } from '../asking.js';

const never = { validations: [{ expression: 'false' }] };
const messages = ({ findings }) => findings.map(({ message }) => message);
const rule = (fields) => ({ apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*'], ...fields });

describe('messages', () => {
  test.each([
    [{ expression: ' false ' }, 'failed expression: false'],
    [{ expression: 'false', message: 'plain' }, 'plain'],
    [{ expression: 'false', message: 'plain', messageExpression: "'no ' + object.metadata.name" }, 'no web'],
    [{ expression: 'false', message: 'plain', messageExpression: 'object.missing' }, 'plain'],
    [{ expression: 'false', message: 'plain', messageExpression: "'a\\nb'" }, 'plain'],
    [{ expression: 'false', message: 'plain', messageExpression: "' '" }, 'plain'],
    [
      { expression: 'object.missing', message: 'plain' },
      'could not be evaluated: no such key: missing, in object.missing',
    ],
  ])('%j', (validation, message) => {
    expect(messages(asking(validating('p', { validations: [validation] })).validate(pod()))).toEqual([message]);
  });

  test.each([
    [undefined, 422],
    ['Forbidden', 403],
    ['Unauthorized', 401],
    ['RequestEntityTooLarge', 413],
  ])('reason %s is code %i', (reason, code) => {
    const { status } = asking(validating('p', { validations: [{ expression: 'false', reason }] })).validate(pod());
    expect(status).toMatchObject({ code, message: '[p] failed expression: false' });
    expect(status.details?.causes).toEqual(code === 422 ? [{ message: status.message }] : undefined);
  });
});

test('each failed validation is a finding, also beside an error that is ignored', () => {
  const validations = [
    { expression: 'false', message: 'a' },
    { expression: 'object.missing' },
    { expression: 'false', message: 'b' },
  ];
  const answer = asking(validating('p', { validations, failurePolicy: 'Ignore' })).validate(pod());
  expect([messages(answer), answer.skipped.length]).toEqual([['a', 'b'], 1]);
});

test('variables are lazy, and see those before them', () => {
  const variables = [
    { name: 'broken', expression: 'object.missing' },
    { name: 'name', expression: 'object.metadata.name' },
    { name: 'length', expression: 'size(variables.name)' },
  ];
  expect(
    asking(validating('p', { variables, validations: [{ expression: 'variables.length == 3' }] })).validate(pod())
      .allowed,
  ).toBe(true);
});

test.each([
  [['Deny', 'Audit'], 'Deny'],
  [['Audit', 'Warn'], 'Warn'],
  [['Audit'], 'Audit'],
])('actions %j give one %s finding', (validationActions, action) => {
  expect(asking(validating('p', never, { validationActions })).validate(pod()).findings).toMatchObject([{ action }]);
});

test('audit annotations have keys that the API server accepts', () => {
  const auditAnnotations = [
    { key: 'who', valueExpression: 'request.userInfo.username' },
    { key: 'none', valueExpression: 'null' },
  ];
  expect(asking(validating('p', { auditAnnotations })).validate(pod()).auditAnnotations).toEqual({
    digest: expect.any(String),
    'p.who': 'sam',
  });
  const keys = Object.keys(
    asking(validating('long.'.repeat(30) + 1, { auditAnnotations })).validate(pod()).auditAnnotations,
  );
  expect(keys).toEqual(['digest', expect.stringMatching(/^[a-z][\w.-]{61}o$/)]);
});

describe('matching', () => {
  const exec = [
    { apiVersion: 'v1', kind: 'PodExecOptions' },
    null,
    {
      operation: 'CONNECT',
      name: 'web',
      namespace: 'default',
      subResource: 'exec',
      resource: { group: '', version: 'v1', resource: 'pods' },
    },
  ];
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'n' } };
  test.each([
    [{ resourceRules: [rule({ resources: ['pods'] })] }, exec, false],
    [{ resourceRules: [rule({ resources: ['*'] })] }, exec, false],
    [{ resourceRules: [rule({ resources: ['pods/*'] })] }, exec, true],
    [{ resourceRules: [rule({ resources: ['*/exec'], operations: ['CONNECT'] })] }, exec, true],
    [{ resourceRules: [rule({ operations: ['DELETE'] })] }, [null, pod()], true],
    [{ resourceRules: [rule({ operations: ['DELETE'] })] }, [pod()], false],
    [{ resourceRules: [rule({ apiGroups: ['apps'] })] }, [pod()], false],
    [{ resourceRules: [rule({ apiVersions: ['v2'] })] }, [pod()], false],
    [{ resourceRules: [rule({ apiVersions: ['v2'] })] }, [widget({})], true],
    [{ resourceRules: [rule({ apiVersions: ['v2'] })], matchPolicy: 'Exact' }, [widget({})], false],
    [{ resourceRules: [rule({ resourceNames: ['other'] })] }, [pod()], false],
    [{ resourceRules: [rule({ scope: 'Cluster' })] }, [pod()], false],
    [{ resourceRules: [rule({ scope: 'Cluster' })] }, [node], true],
    [{ resourceRules: [rule()], excludeResourceRules: [rule({ resourceNames: ['web'] })] }, [pod()], false],
    [{ resourceRules: [rule()], excludeResourceRules: [rule({ resourceNames: ['web'] })] }, [node], true],
    [{ resourceRules: [rule()], namespaceSelector: { matchLabels: { a: 'b' } } }, [node], true],
    [{ resourceRules: [rule()], objectSelector: { matchLabels: { a: 'b' } } }, [pod()], false],
  ])('%j, case %#', (match, question, matches) => {
    const anything = { resourceRules: [rule({ resources: ['*/*'] })] };
    const byPolicy = validating('p', { ...never, matchConstraints: match });
    const byBinding = validating('p', { ...never, matchConstraints: anything }, { matchResources: match });
    for (const documents of [byPolicy, byBinding]) {
      expect(messages(asking(documents).validate(...question))).toEqual(matches ? ['failed expression: false'] : []);
    }
  });

  test('a version that would need converting is skipped, not passed', () => {
    const matchConstraints = { resourceRules: [rule({ apiGroups: ['autoscaling'], apiVersions: ['v2'] })] };
    const old = { apiVersion: 'autoscaling/v1', kind: 'HorizontalPodAutoscaler', metadata: { name: 'h' } };
    expect(asking(validating('p', { ...never, matchConstraints })).check(old).skipped).toMatchObject([{ policy: 'p' }]);
  });

  test('a manifest of a kind with no schema matches any usual plural', () => {
    const matchConstraints = { resourceRules: [rule({ resources: ['redis'] })] };
    expect(
      asking(validating('p', { ...never, matchConstraints })).check({ ...widget({}), kind: 'Redis' }).allowed,
    ).toBe(false);
  });

  test('a rule on the scope of a kind with no schema is skipped', () => {
    const matchConstraints = { resourceRules: [rule({ scope: 'Cluster' })] };
    expect(asking(validating('p', { ...never, matchConstraints })).check(widget({})).skipped).toMatchObject([
      { policy: 'p' },
    ]);
  });

  test("an object selector reads a Scale's own labels, as the API server's does", () => {
    const matchConstraints = {
      resourceRules: [rule({ resources: ['*/scale'] })],
      objectSelector: { matchLabels: { a: 'b' } },
    };
    const scale = { apiVersion: 'autoscaling/v1', kind: 'Scale', metadata: { name: 'web' } };
    const overrides = { subResource: 'scale', resource: { group: 'apps', version: 'v1', resource: 'deployments' } };
    expect(asking(validating('p', { ...never, matchConstraints })).validate(scale, scale, overrides).allowed).toBe(
      true,
    );
  });

  test('a manifest has the name and the generation that the server would give it', () => {
    const holds = (expression) => asking(validating('p', { validations: [{ expression }] }));
    expect(
      holds("object.metadata.name.startsWith('job-')").check(pod({}, { name: undefined, generateName: 'job-' }))
        .allowed,
    ).toBe(true);
    const unchanged = holds('object.metadata.generation == oldObject.metadata.generation');
    expect(
      [pod({}, { labels: { a: 'b' } }), pod({ activeDeadlineSeconds: 1 })].map(
        (object) => unchanged.check(object, pod()).findings.length,
      ),
    ).toEqual([0, 1]);
  });

  test('a false match condition beats one that fails', () => {
    const conditions = (...list) => list.map((expression, index) => ({ name: `c${index}`, expression }));
    const ask = (...list) =>
      messages(asking(validating('p', { ...never, matchConditions: conditions(...list) })).validate(pod()));
    expect(ask('object.missing', 'false')).toEqual([]);
    expect(ask('object.missing', 'true')).toEqual(['could not be evaluated: condition c0: no such key: missing']);
  });

  test('an annotation aims a binding at part of the fleet', () => {
    const clusters = Object.entries({ a: { env: 'prod', region: 'eu' }, b: { env: 'prod', region: 'ap' }, c: {} });
    const policies = asking(
      validating('p', never, {}, { 'usher/cluster-selector': 'env=prod, region in (eu, us), !canary' }),
      clusters.map(([name, labels]) => document('Cluster', name, {}, { labels })),
    );
    expect(clusters.map(([cluster]) => policies.check(pod(), null, { cluster }).allowed)).toEqual([false, true, true]);
  });

  test("a manifest is judged with the server's defaults", () => {
    const matchConstraints = { resourceRules: [rule()] };
    const policy = validating('p', { matchConstraints, validations: [{ expression: 'object.spec.replicas == 1' }] });
    expect(asking(policy).check(deployment())).toMatchObject({ allowed: true, object: deployment() });
  });
});

describe('params', () => {
  const param = (name, namespace, labels = {}) =>
    configMap({ name, namespace, labels }, { says: `${namespace}/${name}` });
  const params = [param('a', 'default', { use: 'me' }), param('b', 'default', { use: 'me' }), param('a', 'other')];
  const spec = {
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    validations: [{ expression: 'false', messageExpression: "params == null ? 'none' : params.data.says" }],
  };
  test.each([
    [{ name: 'a' }, ['default/a']],
    [{ name: 'a', namespace: 'other' }, ['other/a']],
    [{ selector: { matchLabels: { use: 'me' } } }, ['default/a', 'default/b']],
    [undefined, ['none']],
    [{ name: 'c', parameterNotFoundAction: 'Allow' }, []],
    [
      { name: 'c', parameterNotFoundAction: 'Deny' },
      [expect.stringContaining('no ConfigMap named c in namespace default')],
    ],
  ])('%j', (paramRef, expected) => {
    expect(messages(asking(validating('p', spec, { paramRef }), params).validate(pod()))).toEqual(expected);
  });
});
