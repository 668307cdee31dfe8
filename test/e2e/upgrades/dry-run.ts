import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cluster } from '../cluster.js';

// kubectl's compiled-in types give the same patch as the OpenAPI document, which it would parse for each object.
const FLAGS = ['--dry-run=server', '--validate=false', '--openapi-patch=false'];

/** What `kubectl apply --dry-run=server` makes of each manifest: the object, or the words of the refusal. */
export async function dryRunApply(cluster: Cluster, manifests: unknown[]) {
  const folder = mkdtempSync(join(cluster.folder, 'apply-'));
  const files = manifests.map((manifest, index) => {
    writeFileSync(join(folder, `${index}.json`), JSON.stringify(manifest));
    return join(folder, `${index}.json`);
  });
  const apply = (chosen: string[], ...flags: string[]) =>
    cluster.kubectl(['apply', ...FLAGS, ...flags, ...chosen.flatMap((f) => ['-f', f])]);

  // kubectl names the file of an error only when there are several, and prints objects only when there is none.
  const invalid = ['Bad_1', 'Bad_2'].map((name) => {
    writeFileSync(join(folder, name), JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }));
    return join(folder, name);
  });
  const errors = (await apply([...files, ...invalid])).stderr.split(/^(?=error|Error from server)/m);
  const refusals = files.map((file) =>
    errors
      .find((error) => error.includes(`"${file}"`))
      ?.split(`"${file}"`)
      .pop(),
  );
  const accepted = files.filter((_, index) => refusals[index] === undefined);
  const second = accepted.length > 0 ? await apply(accepted, '-o', 'json') : { code: 0, stdout: '{}', stderr: '' };
  if (second.code !== 0) throw new Error(second.stderr);
  const printed = JSON.parse(second.stdout);
  const objects = printed.kind === 'List' ? printed.items : [printed];
  return manifests.map((manifest, index) => {
    const refusal = refusals[index];
    return { manifest, refusal, object: refusal === undefined ? objects.shift() : undefined };
  });
}
