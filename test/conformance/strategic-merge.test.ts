import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { strategicMerge } from '../../lib/merge/strategic.js';
import { recordedCases } from './cases.js';

const ERRORS = {
  'map (an item lacks its merge key)': /lacks its merge key/,
  'The order in patch list': /does not match its \$setElementOrder/,
};

test.each(recordedCases('strategic-merge.jsonl').map((recorded, index) => [index + 1, recorded]))(
  'line %i merges as kubectl does',
  (_line, { original, patch, result, error }) => {
    const merge = () => strategicMerge(original, patch);
    if (error === undefined) return expect(merge()).toEqual(result);
    expect(merge).toThrow(InputError);
    expect(merge).toThrow(ERRORS[error] ?? error);
  },
);
