import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import { InputError, LimitError } from '../../json/input-error.js';
import { double, narrow } from '../numbers.js';
import { codePointCount } from '../text.js';
import { Bytes, type CelValue, isInt, Uint } from '../values.js';
import { OPTIONAL_MARK, type Respelled, respell, revealed } from './respell.js';
import type { Expr, Item } from './tree.js';

// The API server's own limits.
const MAX_EXPRESSION_LENGTH = 100_000;
const MAX_EXPRESSION_DEPTH = 250;

let parser: Environment | undefined;

export function parse(source: string): Expr {
  if (codePointCount(source) > MAX_EXPRESSION_LENGTH) {
    throw new LimitError(`a CEL expression may be ${MAX_EXPRESSION_LENGTH} characters long at most`);
  }
  parser ??= new Environment({
    enableOptionalTypes: true,
    limits: {
      maxDepth: 2 * MAX_EXPRESSION_DEPTH,
      maxAstNodes: 2 * MAX_EXPRESSION_LENGTH,
      maxListElements: MAX_EXPRESSION_LENGTH,
      maxMapEntries: MAX_EXPRESSION_LENGTH,
    },
  });
  const respelled = respell(source);
  try {
    return convert(parser.parse(respelled.text).ast, respelled, 0);
  } catch (error) {
    // The parser does not count a run of `!` or `-` toward its depth, and overflows the stack on a long one.
    if (error instanceof RangeError) throw tooDeep();
    if (!(error instanceof ParseError)) throw error;
    if (error.summary.includes('maxDepth')) throw tooDeep();
    throw syntaxError(error, source, respelled.sourceOffset(error.range?.start ?? 0));
  }
}

function tooDeep(): LimitError {
  return new LimitError(`a CEL expression may nest ${MAX_EXPRESSION_DEPTH} levels deep at most`);
}

function syntaxError({ code, summary }: ParseError, source: string, offset: number): InputError {
  const lines = source.slice(0, offset).split('\n');
  const place = `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  const rest = source.slice(offset, offset + 20).split(/[\r\n]/)[0] ?? '';
  const found = rest === '' ? 'end of expression' : JSON.stringify(rest);
  const cause = /^(un)?expected_/.test(code) ? `unexpected ${found}` : `${summary}, near ${found}`;
  return new InputError(`CEL syntax error at ${place}: ${cause}`);
}

function convert(node: ASTNode, source: Respelled, depth: number): Expr {
  if (depth > 2 * MAX_EXPRESSION_DEPTH) throw tooDeep();
  const child = (inner: ASTNode): Expr => convert(inner, source, depth + 1);

  switch (node.op) {
    case 'value':
      return { kind: 'literal', value: literal(node.args) };
    case 'id':
      return { kind: 'name', name: nameOf(node.args) };
    case '.':
    case '.?':
      return { kind: 'select', operand: child(node.args[0]), field: nameOf(node.args[1]), optional: node.op === '.?' };
    case '[]':
    case '[?]': {
      const { value: key, optional } = item(node.args[1], child);
      return { kind: 'index', operand: child(node.args[0]), key, optional };
    }
    case 'call':
      return { kind: 'call', name: nameOf(node.args[0]), args: node.args[1].map(child) };
    case 'rcall':
      return { kind: 'call', name: `.${nameOf(node.args[0])}`, args: [node.args[1], ...node.args[2]].map(child) };
    case 'list':
      return { kind: 'list', items: node.args.map((inner) => item(inner, child)) };
    case 'map':
      return {
        kind: 'map',
        entries: node.args.map(([keyNode, value]) => {
          const { value: key, optional } = item(keyNode, child);
          return { key, value: child(value), optional };
        }),
      };
    case '?:': {
      const [condition, whenTrue, whenFalse] = node.args;
      return {
        kind: 'conditional',
        condition: child(condition),
        whenTrue: child(whenTrue),
        whenFalse: child(whenFalse),
      };
    }
    case '&&':
    case '||':
      return { kind: 'logic', operator: node.op, operands: chainOperands(node).map(child) };
    case '!_':
      return { kind: 'call', name: '!', args: [child(node.args)] };
    case '-_':
      // The least int has no positive twin to negate.
      if (node.args.op === 'value' && typeof node.args.args === 'bigint') {
        return { kind: 'literal', value: literal(-node.args.args) };
      }
      return { kind: 'call', name: '-', args: [child(node.args)] };
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return { kind: 'call', name: node.op, args: node.args.map(child) };
    default: {
      const [left, right] = node.args;
      const equality = node.op === '<=' ? source.equalities.get(source.text.indexOf('<=', left.end)) : undefined;
      return { kind: 'relation', operator: equality ?? node.op, left: child(left), right: child(right) };
    }
  }
}

function item(node: ASTNode, child: (node: ASTNode) => Expr): Item {
  const optional = node.op === '?:' && node.args[0].op === 'id' && node.args[0].args === OPTIONAL_MARK;
  return { value: child(optional ? node.args[2] : node), optional };
}

/** A long chain of `&&` or `||` is flat in CEL, and does not count as nesting. */
function chainOperands(chain: ASTNode): ASTNode[] {
  const operands: ASTNode[] = [];
  let node = chain;
  while ((node.op === '&&' || node.op === '||') && node.op === chain.op) {
    operands.push(node.args[1]);
    node = node.args[0];
  }
  return [node, ...operands.reverse()];
}

function nameOf(respelled: string): string {
  if (respelled === OPTIONAL_MARK) throw new InputError('CEL syntax error: unexpected "?"');
  return revealed(respelled);
}

function literal(value: Extract<ASTNode, { op: 'value' }>['args']): CelValue {
  if (typeof value === 'number') return double(value);
  if (typeof value === 'bigint') {
    if (!isInt(value)) throw new InputError(`CEL syntax error: ${value} is out of range for an int`);
    return narrow(value);
  }
  if (value instanceof Uint8Array) return new Bytes(Array.from(value, (byte) => String.fromCharCode(byte)).join(''));
  return typeof value === 'object' && value !== null ? new Uint(value.value) : value;
}
