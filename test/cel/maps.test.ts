import { describe, expect, test } from 'vitest';
import { CelError, UnknownError } from '../../lib/cel/errors.js';
import { IncompleteMap, LazyMap } from '../../lib/cel/maps.js';
import { LimitError } from '../../lib/json/input-error.js';
import { evaluate, thrownBy } from './evaluate.js';

describe('IncompleteMap', () => {
  const labels = new IncompleteMap({ name: 'default' }, 'the labels');
  const bindings = { labels, ns: { labels }, empty: {} };

  test.each([
    "labels.name == 'default' && labels['name'] == 'default'",
    "has(labels.name) && 'name' in labels && labels.?name.hasValue() && labels[?'name'].hasValue()",
    'labels != null && !(labels == null) && has(ns.labels) && type(labels) == map',
    '!(false && has(labels.team)) && !(has(labels.team) && false)',
    'has(labels.team) || true',
    "['team', 'name'].exists(key, key in labels)",
    'size(labels) > 0 || labels.all(key, true) || labels == {} || true',
  ])('%s holds', (source) => {
    expect(evaluate(source, bindings)).toBe(true);
  });

  test.each([
    'labels.team',
    'labels.constructor',
    "labels['team']",
    'has(ns.labels.team)',
    "!('team' in labels)",
    "labels.?team.orValue('')",
    "ns.?labels[?'team'].hasValue()",
    "labels.?team.or(optional.of(''))",
    "labels.team != 'a'",
    "labels.team in ['a']",
    'size(labels)',
    'labels.all(key, true)',
    'labels.exists(key, value, true)',
    'labels.map(key, key)',
    'labels == {}',
    'empty != labels',
    'labels == labels',
    "ns == {'labels': {}}",
    'labels in [{}]',
    '[labels].indexOf({})',
    '[labels, labels].distinct()',
    'optional.ofNonZeroValue(labels)',
    "'%s'.format([labels])",
    '[1].transformMapEntry(i, v, labels)',
    'has(labels.team) ? 1 : 1',
    'true && has(labels.team)',
    'empty.nope || has(labels.team)',
    'has(labels.team) && empty.nope',
    'empty.nope == labels.team',
    "[0, 1].all(i, i == 0 ? empty.nope : 'team' in labels)",
  ])('%s is unknown', (source) => {
    const error = thrownBy(() => evaluate(source, bindings));
    expect(error).toBeInstanceOf(UnknownError);
    expect(error.subject).toBe('the labels');
  });
});

describe('LazyMap', () => {
  function lazy() {
    const computed: number[] = [];
    const index = new Map(['one', 'nothing', 'broken', 'costly'].map((name, position) => [name, position]));
    const variables = new LazyMap(index, (position) => {
      computed.push(position);
      if (position === 3) throw new LimitError('too costly');
      return evaluate(['1', 'null', '{}.nope'][position]);
    });
    return { computed, bindings: { variables } };
  }

  test.each([
    ['true || variables.one == 1', []],
    ['variables.one + variables.one == 2', [0]],
    ['has(variables.nothing) && variables.nothing == null', [1]],
    ['variables.broken || variables.broken || true', [2]],
  ])('%s computes %j', (source, positions) => {
    const { computed, bindings } = lazy();
    expect(evaluate(source, bindings)).toBe(true);
    expect(computed).toEqual(positions);
  });

  test.each([
    ['has(variables.broken)', CelError],
    ['variables.?broken', CelError],
    ['variables.costly || true', LimitError],
  ])('%s fails each time, and is computed once', (source, type) => {
    const { computed, bindings } = lazy();
    expect(() => evaluate(source, bindings)).toThrow(type);
    expect(() => evaluate(source, bindings)).toThrow(type);
    expect(computed).toHaveLength(1);
  });
});
