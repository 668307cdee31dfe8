import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { departures, passes, specCases } from './cel-spec.js';

const inScope = specCases.filter(({ inKubernetes }) => inKubernetes);
const listed = Object.values(departures).flat();

test.each(inScope)('$id', (specCase) => {
  expect(passes(specCase), specCase.expr).toBe(!listed.includes(specCase));
});

test('the docs give the share that passes', () => {
  const docs = readFileSync(new URL('../../docs/cel.md', import.meta.url), 'utf8');
  const count = (list) => list.length.toLocaleString('en');
  for (const cases of [inScope, specCases]) {
    const passing = cases.filter(passes);
    expect(docs).toContain(
      `${count(passing)} of ${count(cases)} (${((100 * passing.length) / cases.length).toFixed(1)}%)`,
    );
  }
  for (const [reason, cases] of Object.entries(departures)) expect(docs).toContain(`| ${cases.length} | ${reason}`);
});
