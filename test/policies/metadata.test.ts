import { describe, expect, test } from 'vitest';
import { asking, configMap, document, pod } from '../asking.js';

const policy = (name, spec, match = {}) =>
  document('MetadataPolicy', name, { match: { kinds: ['ConfigMap'], ...match }, ...spec });
const labelled = (object, labels) => ({
  ...object,
  metadata: { ...object.metadata, labels: { ...object.metadata.labels, ...labels } },
});

test('default keeps, set replaces and remove deletes', () => {
  const edits = { default: { a: 'new', b: 'new' }, set: { c: 'new' }, remove: ['d', 'absent'] };
  const own = { a: '', c: 'own', d: 'own' };
  const { metadata } = asking(policy('p', { labels: edits, annotations: edits })).mutate(
    configMap({ labels: own, annotations: own }),
  ).object;
  expect([metadata.labels, metadata.annotations]).toEqual(Array(2).fill({ a: '', b: 'new', c: 'new' }));
});

describe('an expression as a value', () => {
  const computing = (expression) =>
    asking(
      policy('p', { labels: { set: { a: { expression } } } }),
      document('Cluster', 'eu', {}, { labels: { env: 'prod' } }),
    );

  test('sees the object, the request and the cluster', () => {
    const { object } = computing(
      "[object.data.a, request.userInfo.username, cluster.name, cluster.labels.env].join('.')",
    ).mutate(configMap(), null, { cluster: 'eu' });
    expect(object.metadata.labels).toEqual({ a: '1.sam.eu.prod' });
  });

  test.each([
    ["'not valid'", 'the value of a is invalid'],
    ['1', 'must be a string, not int'],
    ['object.missing', 'no such key: missing'],
  ])('%s is a denial that names the policy', (expression, cause) => {
    expect(computing(expression).mutate(configMap()).status.message).toMatch(new RegExp(`^\\[p\\].*${cause}`));
  });

  test.each(['request.userInfo.username', 'cluster.name'])(
    '%s is skipped in a check that does not give it',
    (expression) => {
      expect(computing(expression).check(configMap())).toMatchObject({
        allowed: true,
        patch: [],
        skipped: [{ policy: 'p' }],
      });
    },
  );
});

describe('claims', () => {
  const claimant = (name, claim = {}, match = {}) =>
    policy(
      name,
      { claim: { group: 'team', ...claim }, labels: { default: { owner: name }, set: { [`only-${name}`]: 'yes' } } },
      match,
    );
  const marksOf = (name) => ({ owner: name, [`only-${name}`]: 'yes' });
  const ownedBy = (name) => asking(claimant(name)).mutate(configMap()).object;

  test.each([
    ['the highest priority', [claimant('a'), claimant('b', { priority: 1 })], 'b'],
    ['then the first by name', [claimant('b'), claimant('a')], 'a'],
    ['of those that match', [claimant('a', { priority: 9 }, { namespaces: ['other'] }), claimant('b')], 'b'],
  ])('a new object goes to %s', (_, policies, owner) => {
    const { object, mutations } = asking(policies).mutate(configMap());
    expect(object.metadata.labels).toEqual(marksOf(owner));
    expect(new Set(mutations.map((mutation) => mutation.policy))).toEqual(new Set([owner]));
  });

  test.each([
    ['keeps it against a higher priority', [claimant('m'), claimant('z', { priority: 1 })], 'm'],
    ['loses it to one that preempts', [claimant('m'), claimant('z', { priority: 1, preemption: 'Always' })], 'z'],
    ['keeps it against an equal that preempts', [claimant('m'), claimant('a', { preemption: 'Always' })], 'm'],
    ['is gone', [claimant('z')], 'z'],
    ['no longer matches', [claimant('m', {}, { namespaces: ['other'] }), claimant('z')], 'z'],
  ])('the owner %s', (_, policies, owner) => {
    const stored = ownedBy('m');
    const { object, warnings } = asking(policies).mutate(stored, stored);
    expect([object, warnings]).toEqual([ownedBy(owner), undefined]);
    expect(asking(policies).mutate(object, stored).patch).toEqual([]);
    expect(asking(policies).mutate(object, object).patch).toEqual([]);
  });

  test.each([
    ['the whole group is gone', []],
    ['no member matches', [claimant('m', {}, { namespaces: ['other'] })]],
    ['no member covers the kind', [claimant('m', {}, { kinds: ['Pod'] })]],
  ])('the marks go when %s', (_, policies) => {
    const stored = labelled(ownedBy('m'), { mine: 'x' });
    expect(asking(policies).mutate(stored, stored).object.metadata).toMatchObject({ labels: { mine: 'x' } });
    expect(JSON.stringify(asking(policies).mutate(stored, stored).object)).not.toMatch(/owner|only-m|claims/);
  });

  test('the write that relabels an object also moves it', () => {
    const tier = (name) => ({ objectSelector: { matchLabels: { tier: name } } });
    const both = asking(claimant('a', {}, tier('a')), claimant('b', {}, tier('b')));
    const stored = both.mutate(configMap({ labels: { tier: 'a' } })).object;
    expect(both.mutate(labelled(stored, { tier: 'b' }), stored).object.metadata.labels).toEqual({
      tier: 'b',
      ...marksOf('b'),
    });
  });

  test.each([
    ['forged', ownedBy('z')],
    ['dropped', configMap()],
    ['garbled', configMap({ annotations: { 'claims.usher/team': '{' } })],
  ])('a record that the caller has %s decides nothing', (_, sent) => {
    expect(asking(claimant('m'), claimant('z', { priority: 1 })).mutate(sent, ownedBy('m')).object).toEqual(
      ownedBy('m'),
    );
  });

  test('a restored object is claimed afresh', () => {
    expect(asking(claimant('m'), claimant('z', { priority: 1 })).mutate(ownedBy('m')).object).toEqual(ownedBy('z'));
  });

  test("a value of the user's own is not the owner's to take back", () => {
    const stored = asking(claimant('m')).mutate(configMap({ labels: { owner: 'me' } })).object;
    expect(asking(claimant('z')).mutate(stored, stored).object.metadata.labels).toEqual({
      owner: 'me',
      'only-z': 'yes',
    });
  });

  test('a computed default is not computed again', () => {
    const creator = asking(
      policy('p', { claim: { group: 'g' }, labels: { default: { by: { expression: 'request.userInfo.username' } } } }),
    );
    const stored = creator.mutate(configMap()).object;
    expect(creator.mutate(stored, stored, { userInfo: { username: 'kim' } }).patch).toEqual([]);
  });

  test('an owner that cannot be judged keeps the object', () => {
    const policies = [claimant('m', {}, { clusterSelector: { matchLabels: { env: 'prod' } } }), claimant('z')];
    expect(asking(policies).mutate(ownedBy('m'), ownedBy('m'))).toMatchObject({
      patch: [],
      skipped: [{ policy: 'm' }],
    });
  });

  test.each([
    { objectSelector: { matchExpressions: [{ key: 'owner', operator: 'DoesNotExist' }] } },
    { conditions: ['!has(object.metadata.labels) || !has(object.metadata.labels.owner)'] },
  ])('a policy for unowned objects keeps what it claims: %j', (match) => {
    const fallback = asking(claimant('m', {}, match));
    expect(fallback.mutate(configMap()).object).toEqual(ownedBy('m'));
    expect(fallback.mutate(ownedBy('m'), ownedBy('m'))).toMatchObject({ allowed: true, patch: [] });
  });

  test('a forged record is not stored when the winner fails', () => {
    const failing = policy('z', {
      claim: { group: 'team' },
      failurePolicy: 'Ignore',
      labels: { set: { a: { expression: 'object.missing' } } },
    });
    expect(asking(failing).mutate(ownedBy('m')).object.metadata.annotations).toEqual({});
  });

  test("a controller's pod keeps its owner with its labels, until it is let go", () => {
    const onPods = (name) => asking(claimant(name, {}, { kinds: ['Pod'] }));
    const stored = onPods('m').mutate(pod({}, { ownerReferences: [{ kind: 'ReplicaSet', controller: true }] })).object;
    expect(onPods('z').mutate(stored, stored).patch).toEqual([]);
    const orphan = { ...stored, metadata: { ...stored.metadata, ownerReferences: [] } };
    expect(onPods('z').mutate(orphan, stored).object.metadata.labels).toEqual(marksOf('z'));
  });

  test('the record has the format that clusters store', () => {
    expect(ownedBy('m').metadata.annotations).toEqual({
      'claims.usher/team':
        '{"annotations":{},"labels":{"only-m":"8a798890","owner":"62c66a7a"},"owner":"m","version":1}',
    });
  });
});
