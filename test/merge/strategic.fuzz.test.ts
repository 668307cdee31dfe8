import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { strategicMerge } from '../../lib/merge/strategic.js';
import { threeWayMerge } from '../../lib/merge/three-way.js';
import { builtInSchemas } from '../../lib/schema/schemas.js';
import { fuzzing } from '../fuzzing.js';
import { holdsDirective, originals, patches } from './strategic-cases.js';

const deployment = builtInSchemas.kind({ group: 'apps', kind: 'Deployment' });

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

function unlessRefused(merge) {
  try {
    return merge();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return undefined;
  }
}

const key = fc.constantFrom(
  ...['finalizers', 'ownerReferences', 'labels', 'uid', '__proto__', '$patch', '$retainKeys'],
  ...['$setElementOrder/', '$deleteFromPrimitiveList/'].flatMap((prefix) =>
    ['finalizers', 'ownerReferences', 'labels', '$patch'].map((name) => prefix + name),
  ),
);
const { nonsense } = fc.letrec((tie) => ({
  nonsense: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 1, 'a', 'uid', 'delete', 'replace'),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('nonsense'),
  ),
}));

test.each([
  ['a likely patch', patches],
  ['nonsense', nonsense.map((metadata) => ({ metadata }))],
])('%s changes no input, leaves no directive, and fails only as an InputError', (_title, arbitrary) => {
  const property = fc.property(originals, arbitrary, (original, patch) => {
    expect(holdsDirective(unlessRefused(() => strategicMerge(frozen(original), frozen(patch))))).toBe(false);
  });
  fc.assert(property, fuzzing(500));
});

test('applying the manifest that made an object changes nothing', () => {
  const property = fc.property(originals, (object) => {
    expect(threeWayMerge(frozen(object), object, structuredClone(object), deployment)).toEqual(object);
  });
  fc.assert(property, fuzzing(300));
});

test('a three-way merge changes no input and leaves no directive', () => {
  const property = fc.property(originals, originals, originals, (...objects) => {
    expect(holdsDirective(unlessRefused(() => threeWayMerge(...frozen(objects), deployment)))).toBe(false);
  });
  fc.assert(property, fuzzing(300));
});
