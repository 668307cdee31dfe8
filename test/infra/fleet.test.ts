import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, usher } from '../usher.js';

const FLEET = join(CHECKOUT, 'infra/fleet');

test("the example fleet's cases pass", async () => {
  const { code, stdout, stderr } = await usher(['test', FLEET, '--policies', FLEET]);
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
});

test('its hashes are made up, so that nobody knows a token for them', () => {
  const hashes = readFileSync(join(FLEET, 'identities.yaml'), 'utf8').match(/(?<=sha256: ).*/g);
  expect(hashes).toEqual(Array(3).fill(expect.stringMatching(/^"0{63}\d"$/)));
});
