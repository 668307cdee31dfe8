/** The exact number `digits` × 10^`exponent`. No operation here costs more for a larger exponent. */
export interface Amount {
  readonly digits: bigint;
  readonly exponent: number;
  /** Whether Kubernetes would hold it in an int64 rather than a big decimal. CEL can see the difference. */
  readonly compact: boolean;
}

export type Sign = -1 | 0 | 1;

export const MAX_INT64 = 2n ** 63n - 1n;

/** How many powers of ten may lie between two amounts that are added. */
export const MAX_EXPONENT_GAP = 1000;

export function signOf(value: bigint): Sign {
  return value > 0n ? 1 : value < 0n ? -1 : 0;
}

export function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function timesTenTo(digits: bigint, power: number): bigint {
  return power === 0 ? digits : digits * 10n ** BigInt(power);
}

export function compareAmounts(a: Amount, b: Amount): Sign {
  if (a.exponent === b.exponent || signOf(a.digits) * signOf(b.digits) !== 1) return signOf(a.digits - b.digits);
  const gap = a.exponent - b.exponent;
  // A shift by more places than the other side has digits can no longer change the answer.
  return gap > 0
    ? signOf(timesTenTo(a.digits, Math.min(gap, String(b.digits).length)) - b.digits)
    : signOf(a.digits - timesTenTo(b.digits, Math.min(-gap, String(a.digits).length)));
}

/** Undefined if the exponents are too far apart for the sum to be written out. */
export function addAmounts(a: Amount, b: Amount): Amount | undefined {
  const compact = a.compact && b.compact;
  const isTooFar = Math.abs(a.exponent - b.exponent) > MAX_EXPONENT_GAP;
  if (b.digits === 0n && (compact || isTooFar)) return { ...a, compact };
  if (a.digits === 0n && (compact || isTooFar)) return { ...b, compact };
  if (isTooFar) return undefined;
  const exponent = Math.min(a.exponent, b.exponent);
  const left = timesTenTo(a.digits, a.exponent - exponent);
  const right = timesTenTo(b.digits, b.exponent - exponent);
  const digits = left + right;
  return { digits, exponent, compact: compact && fitsInt64(left) && fitsInt64(right) && fitsInt64(digits) };
}
