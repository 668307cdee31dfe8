import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { parseManifests } from '../../lib/manifests/parse.js';
import { recordedCases } from './cases.js';

test.each(recordedCases('yaml.jsonl'))('reads case %# as kubectl does', ({ yaml, value, error }) => {
  if (error) expect(() => parseManifests(yaml)).toThrow(InputError);
  else expect(parseManifests(yaml).map((object) => object.value)).toEqual([value]);
});
