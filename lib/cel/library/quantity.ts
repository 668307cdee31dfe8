import { Quantity, QuantityError } from '../../quantity/quantity.js';
import { boundedCache } from '../bounded-cache.js';
import type { Budget } from '../budget.js';
import { CelError } from '../errors.js';
import { double, narrow } from '../numbers.js';
import { instanceOf, type Overload, overload } from '../overload.js';
import { type Int, isInt, isString, KubernetesValue } from '../values.js';

// Reading a quantity, or adding two, is bigint work.
const QUANTITY_COST = 25;

class CelQuantity extends KubernetesValue {
  constructor(readonly quantity: Quantity) {
    super();
  }

  get type(): string {
    return 'kubernetes.Quantity';
  }

  override equals(other: this): boolean {
    return this.quantity.compare(other.quantity) === 0;
  }
}

const isQuantity = instanceOf(CelQuantity);

// A fleet uses few spellings, and short ones.
const CACHED_LENGTH = 12;
const cachedQuantity = boundedCache(256, read);

function read(text: string): CelQuantity | null {
  const quantity = Quantity.tryParse(text);
  return quantity === undefined ? null : new CelQuantity(quantity);
}

function tryParse(text: string, budget: Budget): CelQuantity | null {
  budget.charge(QUANTITY_COST + Math.min(text.length, 1000));
  return text.length <= CACHED_LENGTH ? cachedQuantity(text, budget) : read(text);
}

/** In two halves: spelled with all 19 digits, an int would no longer count as an integer. */
function fromInt(value: Int): Quantity {
  if (typeof value === 'number') return Quantity.parse(value);
  return Quantity.parse(`${value / 10n}e1`).add(Quantity.parse(value % 10n));
}

function arithmetic(name: string, operate: (a: Quantity, b: Quantity) => Quantity): Overload[] {
  function run(a: Quantity, b: Quantity, budget: Budget): CelQuantity {
    budget.charge(2 * QUANTITY_COST);
    try {
      return new CelQuantity(operate(a, b));
    } catch (error) {
      throw error instanceof QuantityError ? new CelError(error.message) : error;
    }
  }
  return [
    overload(name, [isQuantity, isQuantity], (a, b, budget) => run(a.quantity, b.quantity, budget)),
    overload(name, [isQuantity, isInt], (a, b, budget) => run(a.quantity, fromInt(b), budget)),
  ];
}

function comparison(name: string, read: (order: number) => number | boolean): Overload {
  return overload(name, [isQuantity, isQuantity], (a, b, budget) => {
    budget.charge(QUANTITY_COST / 5);
    return read(a.quantity.compare(b.quantity));
  });
}

export const QUANTITIES: readonly Overload[] = [
  overload('quantity', [isString], (text, budget) => {
    const quantity = tryParse(text, budget);
    if (quantity === null) throw new CelError('quantity() needs a number with an optional suffix, such as 500m or 1Gi');
    return quantity;
  }),
  overload('isQuantity', [isString], (text, budget) => tryParse(text, budget) !== null),
  comparison('.compareTo', (order) => order),
  comparison('.isGreaterThan', (order) => order > 0),
  comparison('.isLessThan', (order) => order < 0),
  ...arithmetic('.add', (a, b) => a.add(b)),
  ...arithmetic('.sub', (a, b) => a.subtract(b)),
  overload('sign', [isQuantity], ({ quantity }) => quantity.sign()),
  overload('.isInteger', [isQuantity], ({ quantity }) => quantity.toBigInt() !== undefined),
  overload('.asInteger', [isQuantity], ({ quantity }) => {
    const value = quantity.toBigInt();
    if (value === undefined) throw new CelError('cannot convert value to integer');
    return narrow(value);
  }),
  overload('.asApproximateFloat', [isQuantity], ({ quantity }, budget) => {
    budget.charge(QUANTITY_COST);
    return double(quantity.toApproximateNumber());
  }),
];
