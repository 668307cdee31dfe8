import type { Overload } from '../overload.js';
import type { CelValue } from '../values.js';
import { ARITHMETIC } from './arithmetic.js';
import { CIDRS } from './cidr.js';
import { CONVERSIONS } from './conversions.js';
import { FORMAT } from './format.js';
import { IPS } from './ip.js';
import { LISTS } from './lists.js';
import { NAMED_FORMATS } from './named-formats.js';
import { OPTIONALS } from './optionals.js';
import { QUANTITIES } from './quantity.js';
import { REGEX, withLiteralPattern } from './regex.js';
import { SEMVERS } from './semver.js';
import { SETS } from './sets.js';
import { STANDARD } from './standard.js';
import { STRINGS } from './strings.js';
import { TIME } from './time.js';
import { URLS } from './url.js';

/** The libraries of Kubernetes 1.34, less the authorizer. */
export const OVERLOADS: readonly Overload[] = [
  ARITHMETIC,
  STANDARD,
  CONVERSIONS,
  OPTIONALS,
  STRINGS,
  FORMAT,
  LISTS,
  SETS,
  REGEX,
  TIME,
  QUANTITIES,
  URLS,
  IPS,
  CIDRS,
  SEMVERS,
  NAMED_FORMATS,
].flat();

const BY_NAME = new Map<string, Overload[]>();
for (const overload of OVERLOADS) BY_NAME.set(overload.name, overloadsNamed(overload.name).concat(overload));

export function overloadsNamed(name: string): readonly Overload[] {
  return BY_NAME.get(name) ?? [];
}

/** Sees a call's constant arguments at load. It may refuse them, or give overloads made for them. */
type Specializer = (name: string, constants: readonly (CelValue | undefined)[]) => readonly Overload[] | undefined;

export const SPECIALIZERS: ReadonlyMap<string, Specializer> = new Map<string, Specializer>([
  ['matches', withLiteralPattern],
  ['.matches', withLiteralPattern],
  ['.find', withLiteralPattern],
  ['.findAll', withLiteralPattern],
]);

/** The names that stand for a type, as in `type(x) == int`. */
export const TYPE_NAMES: ReadonlySet<string> = new Set([
  ...'bool bytes double int list map null_type optional_type string type uint net.IP net.CIDR'.split(' '),
  'google.protobuf.Duration',
  'google.protobuf.Timestamp',
]);
