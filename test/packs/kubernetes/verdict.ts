import { readdirSync, readFileSync } from 'node:fs';
import { loadPolicies } from '../../../lib/config/load.js';
import { parseManifests } from '../../../lib/manifests/parse.js';
import { check } from '../../../lib/review/check.js';

const FOLDER = new URL('../../../lib/packs/kubernetes/', import.meta.url);

export const PACK = readdirSync(FOLDER).flatMap((file) => parseManifests(readFileSync(new URL(file, FOLDER), 'utf8')));

const policies = loadPolicies(PACK);

/** What the pack says of applying `object` over `oldObject`. */
export function verdict(object, oldObject) {
  return check(policies, { object, oldObject }, { now: 0 });
}
