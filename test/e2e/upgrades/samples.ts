import { readdirSync, readFileSync } from 'node:fs';
import { parseManifests } from '../../../lib/manifests/parse.js';
import type { Cluster } from '../cluster.js';
import { eventually } from '../processes.js';
import type { OpenApi } from './openapi.js';

const FOLDER = new URL('samples/', import.meta.url);

/** Valid manifests of every kind with an update rule, and of some without. A `status` is written after the apply. */
export const SAMPLES = readdirSync(FOLDER)
  .flatMap((file) => parseManifests(readFileSync(new URL(file, FOLDER), 'utf8'), file))
  .map(({ status, ...object }, index) => ({
    manifest: { ...object, metadata: { name: `sample-${index}`, ...Object(object.metadata) } },
    status,
  }));

export async function applySamples(cluster: Cluster, openApi: OpenApi) {
  const items = SAMPLES.map(({ manifest }) => manifest);
  const applied = await cluster.kubectl(['apply', '--validate=false', '-f', '-'], {
    apiVersion: 'v1',
    kind: 'List',
    items,
  });
  if (applied.code !== 0) throw new Error(applied.stderr);
  for (const { manifest, status } of SAMPLES.filter(({ status }) => status)) {
    const url = `${openApi.collection(manifest)}/${manifest.metadata.name}/status`;
    const { body } = await cluster.api('PATCH', url, { status }, 'application/merge-patch+json');
    if (body.kind === 'Status') throw new Error(body.message);
  }
  await eventually('the definition', async () => (await cluster.api('GET', '/apis/example.com/v1')).status === 200);
}
