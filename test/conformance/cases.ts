import { readFileSync } from 'node:fs';
import { parseJson } from '../../lib/json/text.js';

/** The recorded cases of one `.jsonl` file, by its name in this folder or by URL. */
export function recordedCases(file: string | URL) {
  const lines = readFileSync(new URL(file, import.meta.url), 'utf8').split('\n');
  return lines.filter((line) => line !== '').map((line) => parseJson(line));
}
