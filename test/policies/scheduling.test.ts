import { existsSync, readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseManifests } from '../../lib/manifests/parse.js';
import { MAX_NODE_TERMS } from '../../lib/policies/scheduling/node-terms.js';
import { asking, deployment, document, pod } from '../asking.js';
import { fuzzing } from '../fuzzing.js';

const policy = (criteria, name = 'steer') =>
  document('SchedulingPolicy', name, { match: { kinds: ['*'] }, ...criteria });
const required = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});
const termsOf = ({ spec }) =>
  spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms;
const term = (...matchExpressions) => ({ matchExpressions });
const has = (key) => ({ key, operator: 'Exists' });
const zone = (operator, ...values) => ({ key: 'zone', operator, values });
const [a, b, x, y] = ['a', 'b', 'x', 'y'].map(has);

describe('required node affinity', () => {
  test.each([
    ['the cross product', [term(a), term(b)], [term(x), term(y)], [term(a, x), term(a, y), term(b, x), term(b, y)]],
    ['a term that has one stays', [term(a, y), term(b)], [term(x), term(y)], [term(a, y), term(b, x), term(b, y)]],
    ['a narrower term stays', [term(zone('In', 'a'))], [term(zone('In', 'a', 'b'))], [term(zone('In', 'a'))]],
    ['In implies NotIn', [term(zone('In', 'a'))], [term(zone('NotIn', 'b'))], [term(zone('In', 'a'))]],
    ['Gt implies a lower Gt', [term(zone('Gt', '5'))], [term(zone('Gt', '3'))], [term(zone('Gt', '5'))]],
    ['an empty term stays empty', [{}, term(a)], [term(x)], [{}, term(a, x)]],
    ["the policy's empty term adds nothing", [term(a)], [{}, term(x)], [term(a, x)]],
    ['no terms stay none', [], [term(x)], []],
  ])('%s', (_, own, wanted, expected) => {
    expect(termsOf(asking(policy(required(...wanted))).mutate(pod(required(...own))).object)).toEqual(expected);
  });

  test('too many terms are refused', () => {
    const many = (prefix) => Array.from({ length: 17 }, (_, index) => term(has(prefix + index)));
    const answer = asking(policy(required(...many('p')))).mutate(pod(required(...many('o'))));
    expect(answer.status.message).toContain(
      `[steer] could not be evaluated: the pod's 17 required node affinity terms and the policy's 17 would make more than ${MAX_NODE_TERMS}`,
    );
    expect(answer.patch).toEqual([]);
  });

  const value = fc.constantFrom('1', '2', '3', '03', 'x');
  const key = fc.constantFrom('k', 'l', 'm');
  const requirement = fc.oneof(
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1, maxLength: 3 }),
    }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({ key, operator: fc.constantFrom('Gt', 'Lt'), values: fc.tuple(fc.constantFrom('1', '2', '3')) }),
  );
  const byName = fc.record({
    key: fc.constant('metadata.name'),
    operator: fc.constantFrom('In', 'NotIn'),
    values: fc.tuple(value),
  });
  const terms = fc.array(
    fc.record({
      matchExpressions: fc.array(requirement, { maxLength: 3 }),
      matchFields: fc.array(byName, { maxLength: 1 }),
    }),
    { minLength: 1, maxLength: 3 },
  );
  const nodes = fc.array(fc.record({ name: value, labels: fc.dictionary(key, value) }), {
    minLength: 20,
    maxLength: 20,
  });

  /** The scheduler's rule, written apart from the code under test. */
  const holds = ({ operator, values }, label) =>
    ({
      In: () => values.includes(label),
      NotIn: () => !values.includes(label),
      Exists: () => label !== undefined,
      DoesNotExist: () => label === undefined,
      Gt: () => Number(label) > Number(values[0]),
      Lt: () => Number(label) < Number(values[0]),
    })[operator]();
  const satisfies = (node, alternatives) =>
    alternatives.some(
      ({ matchExpressions = [], matchFields = [] }) =>
        matchExpressions.length + matchFields.length > 0 &&
        matchExpressions.every((one) => holds(one, node.labels[one.key])) &&
        matchFields.every((one) => holds(one, node.name)),
    );

  test('a node satisfies the merged affinity exactly when it satisfies both inputs', () => {
    const property = fc.property(terms, terms, nodes, (own, wanted, sample) => {
      const steer = asking(policy(required(...wanted)));
      const { object, warnings } = steer.mutate(pod(required(...own)));
      for (const node of sample) {
        const both = satisfies(node, own) && satisfies(node, wanted);
        expect(satisfies(node, termsOf(object))).toBe(both);
        if (both) expect(warnings).toBeUndefined();
      }
      expect(steer.mutate(object).patch).toEqual([]);
    });
    fc.assert(property, fuzzing(500));
  });
});

describe('criteria that no node can meet', () => {
  const [inA, inB] = [required(term(zone('In', 'a'))), required(term(zone('In', 'b')))];
  test.each([
    ["the pod's affinity", [policy(inB)], inA, /policy steer and of the pod's own spec/],
    ["the pod's selector", [policy(inB)], { nodeSelector: { zone: 'a' } }, /policy steer and of the pod's own spec/],
    ["the policy's selector", [policy({ nodeSelector: { zone: 'b' } })], inA, /policy steer and of the pod's own spec/],
    ['another policy', [policy(inA, 'one'), policy(inB, 'two')], {}, /policy two and of policy one/],
  ])('against %s', (_, policies, spec, message) => {
    const { allowed, warnings } = asking(policies).mutate(pod(spec));
    expect([allowed, warnings.at(-1)]).toEqual([true, expect.stringMatching(message)]);
  });
});

test('a warning blames only those who disagree', () => {
  const policies = asking(
    policy(required(term(zone('In', 'a'))), 'za'),
    policy({ nodeSelector: { arch: 'arm64' } }, 'arch'),
  );
  expect(policies.mutate(pod(required(term(zone('In', 'b'))))).findings).toMatchObject([{ policy: 'za' }]);
  const rivals = asking(policy({ nodeName: 'a' }, 'a'), policy({ nodeName: 'b', onConflict: 'Replace' }, 'b'));
  expect(rivals.mutate(pod()).warnings).toEqual([expect.stringContaining("[a] spec.nodeName: kept policy b's value")]);
});

describe('conflicts', () => {
  const spread = (maxSkew, whenUnsatisfiable = 'DoNotSchedule') => ({
    maxSkew,
    topologyKey: 'zone',
    whenUnsatisfiable,
  });
  test.each([
    ['nodeSelector', { pool: 'own', disk: 'ssd' }, { pool: 'theirs' }, { pool: 'theirs', disk: 'ssd' }],
    ['schedulerName', 'own', 'theirs', 'theirs'],
    ['nodeName', 'own', 'theirs', 'theirs'],
    [
      'topologySpreadConstraints',
      [spread(1), spread(1, 'ScheduleAnyway')],
      [spread(2)],
      [spread(2), spread(1, 'ScheduleAnyway')],
    ],
  ])('%s', (key, own, wanted, replaced) => {
    const kept = asking(policy({ [key]: wanted })).mutate(pod({ [key]: own }));
    expect([kept.patch, kept.warnings]).toEqual([
      [],
      [expect.stringMatching(`^\\[steer\\] spec.${key}.*kept the pod's own value`)],
    ]);
    const forced = asking(policy({ [key]: wanted, onConflict: 'Replace' })).mutate(pod({ [key]: own }));
    expect([forced.object.spec[key], forced.warnings]).toEqual([replaced, undefined]);
  });

  test('default-scheduler is no choice', () => {
    const { object, warnings } = asking(policy({ schedulerName: 'ours' })).mutate(
      pod({ schedulerName: 'default-scheduler' }),
    );
    expect([object.spec.schedulerName, warnings]).toEqual(['ours', undefined]);
  });

  test('scaling a workload repeats no warning', () => {
    const at = (replicas) => deployment({ nodeSelector: { pool: 'own' } }, {}, { replicas });
    expect(asking(policy({ nodeSelector: { pool: 'theirs' } })).mutate(at(2), at(1)).warnings).toBeUndefined();
  });
});

test('preferences, pod affinity and tolerations are joined without duplicates', () => {
  const criteria = (...keys) => ({
    tolerations: keys.map(has),
    affinity: {
      nodeAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: keys.map((key) => ({ weight: 1, preference: term(has(key)) })),
      },
      podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: keys.map((topologyKey) => ({ topologyKey })) },
      podAntiAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: keys.map((topologyKey) => ({
          weight: 1,
          podAffinityTerm: { topologyKey },
        })),
      },
    },
  });
  expect(asking(policy(criteria('c', 'b'))).mutate(pod(criteria('a', 'b'))).object).toEqual(
    pod(criteria('a', 'b', 'c')),
  );
});

describe('kupid', () => {
  const kupid = (kind, spec, metadata = {}) => ({
    apiVersion: 'kupid.gardener.cloud/v1alpha1',
    kind,
    metadata: { name: 'k', ...metadata },
    spec: { ...spec, nodeName: 'n' },
  });
  const web = { matchLabels: { app: 'web' } };

  test.each([
    ['PodSchedulingPolicy', { podSelector: web }, {}, 'default', true],
    ['PodSchedulingPolicy', { podSelector: web }, {}, 'other', false],
    ['PodSchedulingPolicy', { podSelector: {} }, { namespace: 'other' }, 'other', true],
    ['PodSchedulingPolicy', { podSelector: { matchLabels: { on: 'top' } } }, {}, 'default', false],
    ['PodSchedulingPolicy', {}, {}, 'default', false],
    ['ClusterPodSchedulingPolicy', { podSelector: web, namespaceSelector: {} }, {}, 'other', true],
    ['ClusterPodSchedulingPolicy', { podSelector: web }, {}, 'other', false],
    ['ClusterPodSchedulingPolicy', { namespaceSelector: {} }, {}, 'other', false],
  ])('%s %o %o in %s applies: %s', (kind, spec, metadata, namespace, applies) => {
    const { patch } = asking(kupid(kind, spec, metadata)).mutate(deployment({}, { namespace, labels: { on: 'top' } }));
    expect(patch.length > 0).toBe(applies);
  });

  const samples = new URL('../../../shared/public/kupid/', import.meta.url);
  test.skipIf(!existsSync(samples))('each public sample loads alone, and steers a pod that it selects', () => {
    const files = readdirSync(samples).filter((name) => name.endsWith('.yaml'));
    expect(files).not.toEqual([]);
    for (const name of files) {
      const documents = parseManifests(readFileSync(new URL(name, samples), 'utf8'));
      const { podSelector, namespaceSelector: _, ...criteria } = documents[0].spec;
      expect(asking(documents).mutate(pod({}, { labels: podSelector.matchLabels })).object.spec, name).toMatchObject(
        criteria,
      );
    }
  });
});
