/**
 * Why an expression has no value. Inside the evaluator a failure is passed along as a result, so that `&&`, `||`,
 * `all` and `exists` can absorb it cheaply. It is an `Error` by prototype only: calling that constructor captures a stack.
 */
export abstract class Failure {
  abstract readonly name: string;

  constructor(readonly message: string) {}
}
Object.setPrototypeOf(Failure.prototype, Error.prototype);

/** An evaluation error. Its message never quotes a value from the input, which may be a Secret's. */
export class CelError extends Failure {
  readonly name = 'CelError';
}

/** The result depends on something that Usher was not told. */
export class UnknownError extends Failure {
  readonly name = 'UnknownError';

  constructor(readonly subject: string) {
    super(`cannot know ${subject}`);
  }
}

/** Of two failures the first counts, except that an unknown wins over an error. */
export function graver(first: Failure | undefined, second: Failure): Failure {
  return first === undefined || (first instanceof CelError && second instanceof UnknownError) ? second : first;
}
