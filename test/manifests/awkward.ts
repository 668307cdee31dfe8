import fc from 'fast-check';
import { exactJson } from '../json/text-values.js';

const WORDS = 'yes No y ~ null 0644 0o7 0X1 0b-1 1_0 1e3 .5 .inf 1:30 2024-01-15 << = --- ... {{ __proto__ a b é 😀';
const MARKS = [...'\n\n\n  \t\r\0\u001b\u007f\u0085\u00a0\u2028\ufeff#:-?,[]{}&*!|>\'"%@`\\', 'long '.repeat(250)];

/** Strings made of whatever means something in YAML. */
export const awkwardStrings = fc.string({ unit: fc.constantFrom(...WORDS.split(' '), ...MARKS), maxLength: 5 });

export const awkwardManifests = fc
  .tuple(exactJson(awkwardStrings), awkwardStrings, awkwardStrings)
  .map(([value, key, text]) => ({ apiVersion: 'v1', kind: 'Sample', value, [key]: text }));
