import type { Budget } from '../budget.js';
import { Failure, graver } from '../errors.js';
import type { Guard, Overload } from '../overload.js';
import { type CelValue, noOverload, type Outcome } from '../values.js';
import type { Code } from './code.js';

/** Calls the first overload that accepts the arguments. One and two arguments, the usual cases, need no list. */
export function callCode(name: string, overloads: readonly Overload[], args: readonly Code[]): Code {
  const [first, second] = args;
  if (first !== undefined && args.length === 1) return unaryCall(name, overloads, first);
  if (first !== undefined && second !== undefined && args.length === 2) {
    return binaryCall(name, overloads, first, second);
  }
  return (frame) => {
    frame.budget.charge(4);
    const values: CelValue[] = [];
    let failure: Failure | undefined;
    for (const code of args) {
      const outcome = code(frame);
      if (outcome instanceof Failure) failure = graver(failure, outcome);
      else values.push(outcome);
    }
    return failure ?? dispatch(name, overloads, values, frame.budget);
  };
}

function unaryCall(name: string, overloads: readonly Overload[], argument: Code): Code {
  return (frame) => {
    const value = argument(frame);
    if (value instanceof Failure) return value;
    try {
      for (const { parameters, run } of overloads) {
        if ((parameters[0] as Guard<CelValue>)(value)) return paidFor(run(value, frame.budget), frame.budget);
      }
    } catch (thrown) {
      return frame.budget.recover(thrown);
    }
    return noOverload(name, value);
  };
}

function binaryCall(name: string, overloads: readonly Overload[], first: Code, second: Code): Code {
  return (frame) => {
    const a = first(frame);
    const b = second(frame);
    if (b instanceof Failure) return graver(a instanceof Failure ? a : undefined, b);
    if (a instanceof Failure) return a;
    try {
      for (const { parameters, run } of overloads) {
        if ((parameters[0] as Guard<CelValue>)(a) && (parameters[1] as Guard<CelValue>)(b)) {
          return paidFor(run(a, b, frame.budget), frame.budget);
        }
      }
    } catch (thrown) {
      return frame.budget.recover(thrown);
    }
    return noOverload(name, a, b);
  };
}

// The memory of a small object, such as an optional or a timestamp.
const BOXING_COST = 16;

function paidFor(result: CelValue, budget: Budget): CelValue {
  if (typeof result === 'object' || typeof result === 'bigint') budget.charge(BOXING_COST);
  return result;
}

function dispatch(name: string, overloads: readonly Overload[], values: CelValue[], budget: Budget): Outcome {
  const match = overloads.find(({ parameters }) => parameters.every((accepts, i) => accepts(values[i] ?? null)));
  try {
    return match === undefined ? noOverload(name, ...values) : paidFor(match.run(...values, budget), budget);
  } catch (thrown) {
    return budget.recover(thrown);
  }
}
