import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/json/input-error.js';
import { strategicMerge } from '../../lib/merge/strategic.js';
import { fuzzing } from '../fuzzing.js';
import { holdsDirective, originals, patches } from '../merge/strategic-cases.js';
import { run } from './processes.js';
import { kubernetesProgram } from './programs.js';

function kubectlPatch(objects, patch) {
  const args = ['patch', '--local', '--kubeconfig=/dev/null', '-f-', '-ojson', '-p', JSON.stringify(patch)];
  return run(kubernetesProgram('kubectl'), args, { input: objects.map((object) => JSON.stringify(object)).join('\n') });
}

function merged(original, patch) {
  try {
    return strategicMerge(original, patch);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

test('strategicMerge agrees with kubectl patch --local', { timeout: 3_600_000 }, async () => {
  const seen = { same: 0, refused: 0, leaked: 0 };
  // One run of kubectl takes many objects, but only one patch.
  for (const [patch, objects] of fc.sample(fc.tuple(patches, fc.array(originals, { minLength: 12 })), fuzzing(60))) {
    const accepted = objects.filter((original) => merged(original, patch));
    const refused = objects.find((original) => !accepted.includes(original));
    if (refused) {
      const { code, stdout } = await kubectlPatch([refused], patch);
      // A directive that kubectl leaves behind can fill a list that is otherwise empty, and so avoid an error.
      const hasNoAnswer = code !== 0 || holdsDirective(JSON.parse(stdout));
      expect.soft(hasNoAnswer, JSON.stringify({ original: refused, patch })).toBe(true);
      seen.refused++;
    }
    if (accepted.length === 0) continue;
    const { stdout, stderr } = await kubectlPatch(accepted, patch);
    const results = stdout.match(/^\{.*?^\}/gms)?.map((text) => JSON.parse(text)) ?? [];
    // When a patch names a new item twice, kubectl trips over the directive that it left in it the first time.
    const complaints = stderr.replace(/^.*map\[\$patch:replace\] does not contain.*\n/gm, '');
    expect.soft(complaints, JSON.stringify({ accepted, patch })).toBe('');
    // kubectl skips an object that it refuses, so the results no longer line up.
    if (stderr !== '') continue;
    results.forEach((result, index) => {
      const original = accepted[index];
      if (!holdsDirective(result))
        expect.soft(merged(original, patch), JSON.stringify({ original, patch })).toEqual(result);
      seen[holdsDirective(result) ? 'leaked' : 'same']++;
    });
  }
  console.info('compared with kubectl:', seen);
  expect(seen.same).toBeGreaterThan(seen.leaked / 2);
  expect(seen.refused).toBeGreaterThan(0);
});
