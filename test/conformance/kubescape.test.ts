import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, loadPolicies, parseManifests } from '../../lib/index.js';
import { recordedCases } from './cases.js';

const folder = new URL('../../../shared/public/kubescape/', import.meta.url);

test.skipIf(!existsSync(folder))("Kubescape's policies object to exactly the recorded reviews, as often", () => {
  const files = readdirSync(new URL('policies', folder)).map((name) => new URL(`policies/${name}`, folder));
  const policies = loadPolicies(files.flatMap((file) => parseManifests(readFileSync(file, 'utf8'))));
  const cases = recordedCases(new URL('reviews.jsonl', folder));
  expect([policies.listed.length, policies.warnings, cases.length]).toEqual([60, [], 418]);

  for (const [index, { review, denied }] of cases.entries()) {
    const counts = {};
    for (const { policy } of check(policies, { review }, { now: 0 }).findings)
      counts[policy] = (counts[policy] ?? 0) + 1;
    expect(counts, `review ${index + 1}`).toEqual(denied);
  }
});
