import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseManifests } from '../../lib/manifests/parse.js';
import { check } from '../../lib/review/check.js';
import { LEVELS, POD_KINDS, reviewed, wrapped } from '../packs/pod-security-restricted/levels.js';
import { recordedCases } from './cases.js';

const FIXTURES = new URL('../../../shared/public/pod-security/', import.meta.url);
const CASES = recordedCases('pod-security.jsonl');
const ROUTES = {
  review: reviewed,
  check: (policies, object) => check(policies, { object }, { now: 0 }),
};

/** A denial counts only if it comes from a control, with a field at fault. */
function verdict({ allowed, findings, skipped }) {
  const judged = skipped.length === 0 && findings.every(({ path, message }) => path && !/wrong type/.test(message));
  return judged ? allowed : { findings, skipped };
}

describe.each(Object.entries(LEVELS))('%s', (level, policies) => {
  describe.each(Object.entries(ROUTES))('through a %s', (_, ask) => {
    test.each(POD_KINDS)('agrees with Pod Security admission on every recorded pod, as a %s', (kind) => {
      expect(new Set(CASES.map((recorded) => recorded[level]))).toEqual(new Set([true, false]));
      const wrong = CASES.filter((recorded) => verdict(ask(policies, wrapped(kind, recorded.pod))) !== recorded[level]);
      expect(wrong).toEqual([]);
    });

    test.skipIf(!existsSync(FIXTURES)).each(['pass', 'fail'])("agrees with Kubernetes' %s fixtures", (outcome) => {
      const folder = new URL(`${level}/${outcome}/`, FIXTURES);
      const files = readdirSync(folder);
      const wrong = files.filter((file) => {
        const [pod] = parseManifests(readFileSync(new URL(file, folder), 'utf8'));
        return verdict(ask(policies, pod)) !== (outcome === 'pass');
      });
      expect(files.length).toBeGreaterThan(10);
      expect(wrong).toEqual([]);
    });
  });
});

test('no field is reported twice', () => {
  for (const { pod } of CASES) {
    const paths = reviewed(LEVELS.restricted, pod).findings.map(({ path }) => path);
    expect(paths).toEqual([...new Set(paths)]);
  }
});
