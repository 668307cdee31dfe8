export const EXIT_DENIED = 1;
export const EXIT_UNKNOWN = 2;

/** One run of the command. */
export interface Invocation {
  readonly packageRoot: URL;
  exitCode: number;
}
