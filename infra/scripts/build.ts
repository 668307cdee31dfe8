// Writes dist/: the library, the command, the two function entry points, and the schemas that editors use.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import * as z from 'zod';
import { testSchema } from '../../lib/cli/cases/spec.js';
import { DOCUMENT_SPECS } from '../../lib/config/document-specs.js';
import { documentSchema } from '../../lib/config/read-document.js';
import manifest from '../../package.json' with { type: 'json' };
import { apiDocument } from './api-document.js';

function writeJson(file: string, value: unknown): void {
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}

writeJson('lib/http/openapi.generated.json', apiDocument(manifest.version));

mkdirSync('dist/schemas', { recursive: true });
const ownKinds = [...DOCUMENT_SPECS].filter(([, { apiVersions }]) => apiVersions.includes('usher/v1'));
const documents = [
  ...ownKinds.map(([kind, spec]) => [kind, documentSchema(kind, spec)] as const),
  ['Test', testSchema()] as const,
];
for (const [name, schema] of [...documents, ['usher', z.union(documents.map(([, schema]) => schema))] as const]) {
  writeJson(`dist/schemas/${name}.json`, z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }));
}

await build({
  entryPoints: ['lib/index.ts', ...readdirSync('functions').map((file) => `functions/${file}`)],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'neutral',
  target: 'node20',
  external: ['node:*'],
  logLevel: 'warning',
});
