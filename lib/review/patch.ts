import type { Ledger } from '../admission/ledger.js';
import { diffPatch, MAX_PATCH_OPERATIONS, type PatchOperation } from '../json/patch.js';
import { stringifyJson } from '../json/text.js';
import type { JsonObject } from '../json/value.js';

/** etcd stores 1.5 MB, so no larger patch could end in a stored object. */
const MAX_PATCH_LENGTH = 2 * 1024 * 1024;

/** The one patch of a request. One that is past a limit is a denial instead, and undefined. */
export function finalPatch(
  sent: JsonObject | null,
  mutated: JsonObject | null,
  ledger: Ledger,
): PatchOperation[] | undefined {
  if (sent === mutated) return [];
  const patch = diffPatch(sent, mutated);
  if (patch.length <= MAX_PATCH_OPERATIONS && stringifyJson(patch).length <= MAX_PATCH_LENGTH) return patch;
  const limit = `${MAX_PATCH_OPERATIONS} operations or ${MAX_PATCH_LENGTH} characters`;
  const message = `the patch from ${ledger.authorsOf('').join(', ')} is past the limit of ${limit}`;
  ledger.findings.push({ policy: 'usher', action: 'Deny', message });
  ledger.mutations = [];
  return undefined;
}
