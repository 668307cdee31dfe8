import fc from 'fast-check';

/** JSON as Usher holds it, with keys and strings drawn from `strings`. */
export function exactJson(strings: fc.Arbitrary<string>) {
  const floats = fc
    .double({ noNaN: true, noDefaultInfinity: true })
    .filter((number) => !Object.is(number, -0) && (Math.abs(number) < 2 ** 53 || Math.abs(number) >= 1e21));
  const bigInts = fc.oneof(fc.bigInt(2n ** 53n, 2n ** 63n - 1n), fc.bigInt(-(2n ** 63n), -(2n ** 53n)));
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(strings, strings, strings, fc.constantFrom(null, true, false), fc.integer(), floats, bigInts),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.array(fc.tuple(strings, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
}
