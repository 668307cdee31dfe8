import { formatPath } from '../json/path.js';
import type { Json, JsonObject } from '../json/value.js';
import { withDefaults } from '../kube/defaults/with-defaults.js';
import { kindOf, type Schemas } from '../schema/kind.js';
import { builtInSchemas } from '../schema/schemas.js';
import { type Difference, differences } from './diff.js';

/** A side that is unset is absent. */
export interface Change {
  path: string;
  before?: Json;
  after?: Json;
}

/** Each real change between two objects, in their own spelling. A default that is spelled out or left out is none. */
export function semanticDiff(oldObject: JsonObject, object: JsonObject, schemas: Schemas = builtInSchemas): Change[] {
  const info = schemas.kind(kindOf(object));
  const spelled = differences(oldObject, object, info.type);
  if (spelled.length === 0) return [];
  const meant = differences(withDefaults(oldObject, info), withDefaults(object, info), info.type);
  const changed = new Set(meant.map(({ path }) => formatPath(path)));
  const changedBelow = new Set(meant.flatMap(ancestors));
  const real = spelled.filter(
    (difference) =>
      changedBelow.has(formatPath(difference.path)) || ancestors(difference).some((path) => changed.has(path)),
  );
  // Some fields are stored elsewhere, as `stringData` is in `data`.
  const moved = spelled.some(({ path }) => path[0] === 'stringData');
  return (moved || real.length === 0 ? meant : real).map(({ path, before, after }) => ({
    path: formatPath(path),
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
  }));
}

/** The path and every path above it. */
function ancestors({ path }: Difference): string[] {
  return path.map((_, index) => formatPath(path.slice(0, index + 1)));
}
