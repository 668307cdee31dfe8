import { DECLARATIONS } from '../admission/subject.js';
import { type Program, programOf } from '../cel/program.js';
import { type Row, unpacker } from '../cel/syntax/packed.js';
import type { ExpressionCompiler } from '../policies/document.js';

/** Every expression of a policy set, already parsed. */
export interface ParsedExpressions {
  /** The rows as JSON text, which is read faster than the same in JavaScript. */
  readonly rows: string;
  /** For each document, the root of each of its expressions, by the path of its field. */
  readonly roots: readonly Readonly<Record<string, number>>[];
}

/** For checked expressions: each is compiled when it first runs, so that a cold start pays only for those it needs. */
export function compilingOnDemand({ rows, roots }: ParsedExpressions): (document: number) => ExpressionCompiler {
  const unpack = unpacker(JSON.parse(rows) as Row[]);
  // Checked, one tree means the same wherever it stands, and libraries of policies repeat theirs.
  const programs = new Map<number | undefined, Program>();
  return (document) =>
    (path, _source, declarations = DECLARATIONS) => {
      const root = roots[document]?.[path.join('.')];
      const program: Program = programs.get(root) ?? {
        evaluate(bindings, budget) {
          program.evaluate = programOf(unpack(root), declarations).evaluate;
          return program.evaluate(bindings, budget);
        },
      };
      programs.set(root, program);
      return program;
    };
}
