import { type Declarations, type Program, programOf } from './program.js';
import { parse } from './syntax/parse.js';

/** Throws InputError for an expression that Usher cannot run. */
export function compile(source: string, declarations: Declarations): Program {
  return programOf(parse(source), declarations);
}
