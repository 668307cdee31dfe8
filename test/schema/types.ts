import { parsePathPattern } from '../../lib/json/path.js';
import { fieldType, itemType } from '../../lib/schema/field-type.js';

/** The type at a path such as `spec.containers[].image`. */
export function typeAt(root, path: string) {
  return parsePathPattern(path).reduce(
    (type, segment) => (typeof segment === 'string' ? fieldType(type, segment) : itemType(type)),
    root,
  );
}
