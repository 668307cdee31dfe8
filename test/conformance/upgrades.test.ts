import { describe, expect, test } from 'vitest';
import { verdict } from '../packs/kubernetes/verdict.js';
import { recordedCases } from './cases.js';

const cases = recordedCases('upgrades.jsonl').map(Object);

describe.each(['old', 'live'])('an upgrade from the %s object gets the verdict of the API server', (side) => {
  test.each(cases.map((recorded) => [recorded.name, recorded]))('%s', (_name, recorded) => {
    const { allowed, findings, skipped, patch } = verdict(recorded.new, recorded[side]);
    expect({ allowed, skipped, patch }, recorded.server).toEqual({
      allowed: recorded.accepted,
      skipped: [],
      patch: [],
    });
    // A policy that could not be evaluated refuses too, but names no field.
    const paths = findings.map(({ path }) => path);
    expect(paths).not.toContain(undefined);
    expect(paths).toEqual([...new Set(paths)]);
  });
});
