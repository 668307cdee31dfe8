/** What Usher knows about a field. The schema is data, and one walker serves every kind. */
export type FieldType = UnknownType | ScalarType | StructType | MapType | ListType;

interface Traits {
  /** The API server cannot tell this field's zero value (`false`, `0`, `""`, `resources: {}`) from its absence. */
  readonly zeroIsUnset?: boolean;
  /** The field's `x-kubernetes-patch-strategy` has `replace`. */
  readonly replace?: boolean;
}

/** No schema speaks for this value, so it is compared as it is spelled. */
export interface UnknownType extends Traits {
  readonly kind: 'unknown';
}

export interface ScalarType extends Traits {
  readonly kind: 'string' | 'integer' | 'number' | 'boolean' | 'intOrString' | 'quantity';
}

export interface StructType extends Traits {
  readonly kind: 'struct';
  /** The short name of a built-in type, such as `Container` or `PodSpec`. */
  readonly name?: string;
  readonly fields: ReadonlyMap<string, FieldType>;
  /** Fields beyond the listed ones may exist, so an unlisted name is not a typo. */
  readonly open: boolean;
}

export interface MapType extends Traits {
  readonly kind: 'map';
  readonly values: FieldType;
}

export interface ListType extends Traits {
  readonly kind: 'list';
  readonly items: FieldType;
  /** The fields that identify an item, the merge key first: `containerPort`, `protocol`. Empty for an unkeyed list. */
  readonly keys: readonly string[];
  /** Order is no part of the value. Only a custom kind's set or map list says so. */
  readonly unordered: boolean;
  /** A strategic merge patch merges this list: by `keys[0]`, or as a set of scalars. Otherwise it replaces it. */
  readonly merges: boolean;
  /** The field's `x-kubernetes-patch-strategy` has `retainKeys`. */
  readonly retainKeys?: boolean;
}

export const UNKNOWN: UnknownType = { kind: 'unknown' };

const QUANTITIES: MapType = { kind: 'map', values: { kind: 'quantity' } };

/** By convention, `resources.requests` and `resources.limits` hold quantities in any kind. */
const CONVENTIONAL_RESOURCES: StructType = {
  kind: 'struct',
  open: true,
  fields: new Map([
    ['requests', QUANTITIES],
    ['limits', QUANTITIES],
  ]),
};

export function fieldType(parent: FieldType, key: string): FieldType {
  if (parent.kind === 'map') return parent.values;
  const declared = parent.kind === 'struct' ? parent.fields.get(key) : undefined;
  return declared ?? (key === 'resources' ? CONVENTIONAL_RESOURCES : UNKNOWN);
}

export function itemType(list: FieldType): FieldType {
  return list.kind === 'list' ? list.items : UNKNOWN;
}
