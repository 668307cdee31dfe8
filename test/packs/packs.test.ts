import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, usher } from '../usher.js';

const PACKS = readdirSync(join(CHECKOUT, 'lib/packs'));

test.each(PACKS)('pack %s passes cases that exercise every policy', async (name) => {
  const { code, stdout, stderr } = await usher(['test', `test/packs/${name}`, '--policies', `pack:${name}`], {
    cwd: CHECKOUT,
  });
  // A pack that this one builds on has its own cases.
  const isAnothers = (line) => PACKS.some((other) => other !== name && line.startsWith(`Not exercised: ${other}-`));
  const lines = stdout
    .trimEnd()
    .split('\n')
    .filter((line) => !isAnothers(line));
  expect({ code, stderr, lines }).toEqual({
    code: 0,
    stderr: '',
    lines: [expect.stringMatching(/^Ran .* 0 failed\.$/)],
  });
});
