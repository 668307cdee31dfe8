import { afterAll, beforeAll, expect, test } from 'vitest';
import { asking, configMap, pod, validating } from '../asking.js';
import { type Cluster, startCluster } from './cluster.js';
import { eventually } from './processes.js';

const fails = [{ expression: 'false' }];
const errs = [{ expression: 'object.spec.missing == 1' }];
const paramKind = { apiVersion: 'v1', kind: 'ConfigMap' };
const needsParam = { paramKind, validations: [{ expression: "params.data.a == '2'" }] };
const warns = { validationActions: ['Warn'] };
const ref = (fields, parameterNotFoundAction = 'Deny') => ({ paramRef: { ...fields, parameterNotFoundAction } });
const conditions = (...list) => ({
  matchConditions: list.map((expression, index) => ({ name: `c${index}`, expression })),
});
const rules = (fields) => [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['pods'], ...fields }];

const CASES = [
  [{ validations: fails }, {}],
  [{ validations: fails }, warns],
  [{ validations: fails }, { validationActions: ['Audit'] }],
  [{ validations: [{ expression: 'false', reason: 'Forbidden' }] }, {}],
  [{ validations: errs }, {}],
  [{ validations: errs }, warns],
  [{ validations: errs, failurePolicy: 'Ignore' }, {}],
  [{ validations: [...errs, ...fails], failurePolicy: 'Ignore' }, {}],
  [{ validations: fails, ...conditions('object.spec.missing == 1', 'false') }, {}],
  [{ validations: fails, ...conditions('object.spec.missing == 1') }, warns],
  [{ validations: fails, ...conditions('object.spec.missing == 1'), failurePolicy: 'Ignore' }, {}],
  [{ auditAnnotations: [{ key: 'k', valueExpression: 'string(object.spec.missing)' }] }, warns],
  [{ variables: [{ name: 'v', ...errs[0] }], validations: [{ expression: 'true || variables.v' }] }, {}],
  [{ validations: [{ expression: "namespaceObject.metadata.name == 'default' && oldObject == null" }] }, {}],
  [needsParam, ref({ name: 'settings' })],
  [needsParam, ref({ selector: {} })],
  [needsParam, ref({ name: 'missing' })],
  [needsParam, ref({ name: 'missing' }, 'Allow')],
  [needsParam, { ...ref({ name: 'missing' }), ...warns }],
  [{ ...needsParam, failurePolicy: 'Ignore' }, ref({ name: 'missing' })],
  [needsParam, ref({ name: 'settings', namespace: 'kube-public' }, 'Allow')],
  [{ paramKind, validations: [{ expression: 'params == null' }] }, {}],
  [{ validations: fails }, { matchResources: { excludeResourceRules: rules({}) } }],
  [{ validations: fails }, { matchResources: { resourceRules: rules({ resources: ['pods/*'] }) } }],
  [{ validations: fails }, { matchResources: { resourceRules: rules({ scope: 'Cluster' }) } }],
  [{ validations: fails }, { matchResources: { resourceRules: rules({ apiVersions: ['v2'] }) } }],
];

function documentsOf([spec, binding], name) {
  const matchConstraints = { resourceRules: rules({}), objectSelector: { matchLabels: { case: name } } };
  return validating(name, { ...spec, matchConstraints }, binding);
}

let cluster: Cluster;
const create = (name) =>
  cluster.api('POST', '/api/v1/namespaces/default/pods?dryRun=All', pod({}, { labels: { case: name } }));

beforeAll(async () => {
  cluster = await startCluster();
  const items = [
    configMap(),
    ...CASES.flatMap((one, index) => documentsOf(one, `case-${index}`)),
    ...documentsOf([needsParam, ref({ name: 'settings' })], 'last'),
  ];
  expect(await cluster.kubectl(['create', '-f', '-'], { apiVersion: 'v1', kind: 'List', items })).toMatchObject({
    code: 0,
    stderr: '',
  });
  await eventually('the policies', async () => (await create('last')).body.message?.includes('failed expression'));
});
afterAll(() => cluster?.stop());

test.each(CASES.map((one, index) => [index, ...one]))(
  "case %i gets the API server's own verdict: %j %j",
  async (index, spec, binding) => {
    const name = `case-${index}`;
    const theirs = await create(name);
    const ours = asking(documentsOf([spec, binding], name), spec.paramKind ? [configMap()] : []).validate(
      pod({}, { labels: { case: name } }),
    );
    expect([ours.allowed, ours.warnings?.length ?? 0]).toEqual([theirs.status === 201, theirs.warnings.length]);
    if (theirs.body.message?.includes('failed expression')) expect(ours.status.code).toBe(theirs.status);
  },
);
