import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { stringifyJson } from '../../lib/json/text.js';
import { parseDocuments, parseManifests } from '../../lib/manifests/parse.js';
import { stringifyManifests } from '../../lib/manifests/write.js';
import { fuzzing } from '../fuzzing.js';
import { awkwardManifests, awkwardStrings } from './awkward.js';

test('manifests written as YAML or JSON are read back the same', () => {
  const property = fc.property(fc.array(awkwardManifests, { maxLength: 3 }), (objects) => {
    expect(parseManifests(stringifyManifests(objects))).toEqual(objects);
    expect(parseManifests(objects.map((object) => stringifyJson(object, 1)).join(''))).toEqual(objects);
  });
  fc.assert(property, fuzzing(500));
});

test('damaged YAML is read, or refused with its file named and nothing quoted', () => {
  const sample = 'a: &x\n  - {b: "hunter2", c: [hunter2]}\n  - |\n    hunter2\nd:\n  <<: {e: *x}\n  f: !!str hunter2\n';
  const property = fc.property(fc.array(fc.tuple(fc.nat(sample.length), awkwardStrings), { maxLength: 3 }), (edits) => {
    const text = edits.reduce((soFar, [at, insert]) => soFar.slice(0, at) + insert + soFar.slice(at + 1), sample);
    try {
      parseDocuments(text, 'a.yaml');
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/^a\.yaml:/);
      expect(error.message).not.toContain('unter');
    }
  });
  fc.assert(property, fuzzing(1500));
});
