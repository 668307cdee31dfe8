import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyManifests } from '../../lib/manifests/write.js';
import { recordedCases } from '../conformance/cases.js';
import { fuzzing } from '../fuzzing.js';
import { awkwardManifests } from '../manifests/awkward.js';
import { readWithKubectl } from './kubectl-reader.js';

test('kubectl still gives the recorded answers', async () => {
  for (const { text, objects } of recordedCases(new URL('../manifests/kubectl.jsonl', import.meta.url))) {
    expect((await readWithKubectl(text)) ?? null, text).toEqual(objects);
  }
});

test('kubectl reads back what stringifyManifests writes', async () => {
  const property = fc.asyncProperty(
    fc.array(awkwardManifests, { minLength: 1, maxLength: 60, size: 'max' }),
    async (objects) => {
      expect(await readWithKubectl(stringifyManifests(objects))).toEqual(objects);
    },
  );
  await fc.assert(property, fuzzing(40));
});
