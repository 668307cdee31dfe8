import fc from 'fast-check';

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...'0000123456789'), minLength, maxLength, size: 'max' });

/** Valid quantities of every notation. */
export const spellings = fc
  .tuple(
    fc.constantFrom('', '', '-', '+'),
    fc.oneof(digits(1, 3), digits(1, 21), fc.constantFrom('1000', '1024', '9223372036854775807')),
    fc.oneof(
      fc.constant(''),
      fc.oneof(digits(0, 2), digits(0, 12)).map((fraction) => `.${fraction}`),
    ),
    fc.oneof(
      fc.constantFrom('', '', ...'numkMGTPE'),
      fc.constantFrom('Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'),
      fc.integer({ min: -40, max: 40 }).map((exponent) => `e${exponent}`),
    ),
  )
  .map((parts) => parts.join(''));

/** Pieces of quantities in any order, most of them invalid. */
export const oddSpellings = fc
  .array(fc.constantFrom(...'0017..+-eEiKkmMn', 'Gi', 'Ti', 'Pi', 'e-9', 'e-10', 'B', '_', ','), { maxLength: 4 })
  .map((parts) => parts.join(''))
  // The API server multiplies an exponent out, which can take minutes.
  .filter((text) => !/e[+-]?\d{4}/i.test(text));
