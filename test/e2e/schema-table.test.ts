import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tableFromServer } from '../../infra/scripts/schema/from-server.js';
import { startCluster } from './cluster.js';

test('the committed schema table is what `npm run generate:schema` writes', async () => {
  const committed = readFileSync(new URL('../../lib/schema/built-in.generated.json', import.meta.url), 'utf8');
  expect((await tableFromServer(startCluster)).split('\n')).toEqual(committed.split(/\r?\n/));
});
