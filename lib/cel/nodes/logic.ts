import { Failure, graver } from '../errors.js';
import { noOverload, type Outcome } from '../values.js';
import type { Code } from './code.js';

/** What an operand that is not a bool does to the operator that wanted one. */
export function notBool(outcome: Outcome, operator: string): Failure {
  return outcome instanceof Failure ? outcome : noOverload(operator, outcome);
}

/** One decisive operand settles `&&` or `||`, even if others fail. */
export function logicCode(operator: '&&' | '||', operands: readonly Code[]): Code {
  const decisive = operator === '||';
  const neutral = !decisive;
  return (frame) => {
    let failure: Failure | undefined;
    for (let position = 0; position < operands.length; position++) {
      const outcome = (operands[position] as Code)(frame);
      if (outcome === decisive) return decisive;
      if (outcome !== neutral) {
        frame.budget.charge(FAILURE_COST);
        failure = graver(failure, notBool(outcome, operator));
      }
    }
    return failure ?? neutral;
  };
}

/** Charged where a failure may be absorbed, for the making of its message. */
export const FAILURE_COST = 20;

export function notCode(operand: Code): Code {
  return (frame) => {
    const outcome = operand(frame);
    if (outcome === true) return false;
    return outcome === false ? true : notBool(outcome, '!');
  };
}

export function conditionalCode(condition: Code, whenTrue: Code, whenFalse: Code): Code {
  return (frame) => {
    const outcome = condition(frame);
    if (outcome === true) return whenTrue(frame);
    return outcome === false ? whenFalse(frame) : notBool(outcome, '?:');
  };
}
