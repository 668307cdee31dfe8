import { InputError } from '../../json/input-error.js';
import { CelError, Failure, graver } from '../errors.js';
import { CelMap, isMap, lookUp } from '../maps.js';
import { numericValue } from '../numbers.js';
import type { Call, Expr, Index, Select } from '../syntax/tree.js';
import { type CelValue, isList, isPlainMap, NONE, Optional, type Outcome, typeName } from '../values.js';
import type { Code, Compiler, OptionalCode } from './code.js';

/** `a.b`, `a[b]` and their optional forms. */
export function compileAccess(expr: Select | Index, compiler: Compiler): Code {
  if (isOptionalChain(expr)) {
    const chain = compileOptional(expr, compiler);
    compiler.weigh(6);
    return (frame) => wrap(chain(frame));
  }
  return expr.kind === 'select' ? compileSelect(expr, compiler) : compileIndex(expr, compiler);
}

/** Code for an expression that gives an optional. A chain such as `a.?b.c` runs without making one. */
export function compileOptional(expr: Expr, compiler: Compiler): OptionalCode {
  if (!isAccess(expr) || !isOptionalChain(expr)) {
    const code = compiler.compile(expr);
    return (frame) => unwrap(code(frame));
  }
  const operand = compileOptional(expr.operand, compiler);
  compiler.weigh(1);
  if (expr.kind === 'select') {
    compiler.checkMember(expr.operand, expr.field);
    const field = asKey(expr.field);
    const ordinary = isOrdinary(field);
    return (frame) => {
      const value = operand(frame);
      if (value === undefined) return undefined;
      return ordinary && isPlainMap(value) ? value[field] : find(value, field);
    };
  }
  const key = compiler.compile(expr.key);
  return (frame) => {
    const value = operand(frame);
    if (value === undefined) return undefined;
    const index = key(frame);
    if (typeof index === 'string') frame.budget.chargeScan(index.length);
    return index instanceof Failure ? graver(value instanceof Failure ? value : undefined, index) : find(value, index);
  };
}

export function compileHas({ args: [argument] }: Call, compiler: Compiler): Code {
  if (argument?.kind !== 'select' || argument.optional) {
    throw new InputError('has() takes a field selection, as in has(object.spec)');
  }
  compiler.checkMember(argument.operand, argument.field);
  const operand = isOptionalChain(argument.operand)
    ? compileOptional(argument.operand, compiler)
    : compiler.compile(argument.operand);
  const field = asKey(argument.field);
  const ordinary = isOrdinary(field);
  return (frame) => {
    const value = operand(frame);
    if (value === undefined) return false;
    if (ordinary && isPlainMap(value)) return value[field] !== undefined;
    const found = find(value, field);
    return found instanceof Failure ? found : found !== undefined;
  };
}

/** A whole run of plain selections is one loop. */
function compileSelect(expr: Select, compiler: Compiler): Code {
  const fields: string[] = [];
  let root: Expr = expr;
  for (; root.kind === 'select'; root = root.operand) {
    compiler.checkMember(root.operand, root.field);
    fields.unshift(asKey(root.field));
  }
  compiler.weigh(fields.length);
  const operand = compiler.compile(root);
  const ordinary = fields.every(isOrdinary);
  return (frame) => {
    let value = operand(frame);
    for (let step = 0; step < fields.length; step++) {
      const field = fields[step] as string;
      const next: Outcome | undefined = ordinary && isPlainMap(value) ? value[field] : find(value, field);
      if (value instanceof Optional) value = wrap(next);
      else if (next === undefined) return new CelError(`no such key: ${field}`);
      else value = next;
    }
    return value;
  };
}

function compileIndex(expr: Index, compiler: Compiler): Code {
  const operand = compiler.compile(expr.operand);
  const key = compiler.compile(expr.key);
  compiler.weigh(2);
  // A computed key may come from a Secret, so only one that the policy spells out is named.
  const constant = compiler.constantOf(key);
  const named = constant === undefined || typeof constant === 'object' ? '' : `: ${constant}`;
  const noKey = new CelError(`no such key${named}`);
  const outOfBounds = new CelError(`index out of bounds${named}`);
  return (frame) => {
    const value = operand(frame);
    const index = key(frame);
    if (index instanceof Failure) return graver(value instanceof Failure ? value : undefined, index);
    if (typeof index === 'string') frame.budget.chargeScan(index.length);
    const found = find(value, index);
    if (value instanceof Optional) return wrap(found);
    if (found !== undefined) return found;
    return isList(value) ? outOfBounds : noKey;
  };
}

/** Undefined if the key is absent. As in Kubernetes, a scalar or null simply has no keys. */
function find(container: Outcome, key: CelValue): Outcome | undefined {
  if (container instanceof CelMap) return container.get(key);
  if (container instanceof Failure) return container;
  if (isList(container)) {
    const position = numericValue(key);
    if (position !== undefined && Number.isInteger(Number(position))) return container[Number(position)];
    return new CelError(`unsupported index type '${typeName(key)}' in list`);
  }
  if (isMap(container)) return lookUp(container, key);
  return container instanceof Optional && container.value !== undefined ? find(container.value, key) : undefined;
}

function isAccess(expr: Expr): expr is Select | Index {
  return expr.kind === 'select' || expr.kind === 'index';
}

function isOptionalChain(expr: Expr): boolean {
  return isAccess(expr) && (expr.optional || isOptionalChain(expr.operand));
}

export function wrap(found: Outcome | undefined): Outcome {
  if (found === undefined) return NONE;
  return found instanceof Failure ? found : new Optional(found);
}

function unwrap(outcome: Outcome): Outcome | undefined {
  return outcome instanceof Optional ? outcome.value : outcome;
}

/** Whether a JSON object can be asked for this key directly, with no risk of an inherited answer. */
function isOrdinary(field: string): boolean {
  return !(field in Object.prototype);
}

/** The engine's own copy of a property name, with which lookups are several times faster than with a slice of source. */
export function asKey(name: string): string {
  return Object.keys({ [name]: true })[0] ?? name;
}
