import type { CelValue } from '../values.js';

export type Expr =
  | { kind: 'literal'; value: CelValue }
  | { kind: 'name'; name: string }
  | Select
  | Index
  | Call
  | { kind: 'list'; items: Item[] }
  | { kind: 'map'; entries: Entry[] }
  | { kind: 'logic'; operator: '&&' | '||'; operands: Expr[] }
  | { kind: 'conditional'; condition: Expr; whenTrue: Expr; whenFalse: Expr }
  | { kind: 'relation'; operator: Relation; left: Expr; right: Expr };

export type Relation = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in';

export interface Select {
  kind: 'select';
  operand: Expr;
  field: string;
  optional: boolean;
}

export interface Index {
  kind: 'index';
  operand: Expr;
  key: Expr;
  optional: boolean;
}

/** A function, a macro, or an arithmetic or unary operator. A method's name starts with a dot; `args[0]` is its receiver. */
export interface Call {
  kind: 'call';
  name: string;
  args: Expr[];
}

export interface Item {
  value: Expr;
  optional: boolean;
}

export interface Entry extends Item {
  key: Expr;
}

/** `a.b.c` as text, if the expression is nothing more than that. */
export function dottedName(expr: Expr): string | undefined {
  if (expr.kind === 'name') return expr.name;
  if (expr.kind !== 'select' || expr.optional) return undefined;
  const prefix = dottedName(expr.operand);
  return prefix === undefined ? undefined : `${prefix}.${expr.field}`;
}
