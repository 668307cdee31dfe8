import { RE2JS } from 're2js';
import { InputError, messageOf } from '../../json/input-error.js';
import { CelError } from '../errors.js';
import { type Overload, overload } from '../overload.js';
import { type CelValue, isInt, isString } from '../values.js';

function patternOf(source: string): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch {
    throw new CelError('invalid regular expression');
  }
}

function findAll(text: string, source: string, limit: number): string[] {
  const matcher = patternOf(source).matcher(text);
  const found: string[] = [];
  while (found.length !== limit && matcher.find()) found.push(matcher.group() ?? '');
  return found;
}

export const REGEX: readonly Overload[] = [
  ...['matches', '.matches'].map((name) =>
    overload(name, [isString, isString], (text, source) => patternOf(source).test(text)),
  ),
  overload('.find', [isString, isString], (text, source) => findAll(text, source, 1)[0] ?? ''),
  overload('.findAll', [isString, isString], (text, source) => findAll(text, source, -1)),
  overload('.findAll', [isString, isString, isInt], (text, source, limit) => findAll(text, source, Number(limit))),
];

export function withLiteralPattern(_name: string, [, source]: readonly (CelValue | undefined)[]): undefined {
  try {
    if (typeof source === 'string') RE2JS.compile(source);
  } catch (error) {
    throw new InputError(`invalid regular expression ${JSON.stringify(source)}: ${messageOf(error)}`);
  }
}
