import { type ScalarTag, stringify } from 'yaml';
import type { JsonObject } from '../json/value.js';
import { plainScalar } from './scalars.js';

// Characters that kubectl refuses, or reads as line breaks, unless they are escaped.
const NEEDS_ESCAPE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/gu;
// Text that the library may write as it likes: words, or lines that start with one and end without a space.
const WORDS = /^[\p{L}\p{N}/$_][^\n]*$/u;
const LINES = /^[^\s]/;

/** Claims the strings that need double quotes, ahead of the library's own string tag. */
const quotedString: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  // The library prefers a tag that has a `test`. Nothing is parsed with this one.
  test: /$^/,
  resolve: (text) => text,
  identify: (value) => typeof value === 'string' && needsQuotes(value),
  stringify: ({ value }) =>
    JSON.stringify(value).replace(NEEDS_ESCAPE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

/** YAML documents that kubectl and `parseManifests` both read back to the same values. */
export function stringifyManifests(objects: readonly JsonObject[]): string {
  return objects
    .map((object) =>
      stringify(object, {
        customTags: (tags) => [quotedString, ...tags],
        compat: 'yaml-1.1',
        aliasDuplicateObjects: false,
        blockQuote: 'literal',
        lineWidth: 0,
      }),
    )
    .join('---\n');
}

function needsQuotes(text: string): boolean {
  if (text.search(NEEDS_ESCAPE) !== -1) return true;
  if (text.includes('\n')) return !LINES.test(text) || / (?:\n|$)|^(?:---|\.\.\.|%)/.test(text);
  return !WORDS.test(text) || plainScalar(text) !== text;
}
