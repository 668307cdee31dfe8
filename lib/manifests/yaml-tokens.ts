import { CST, Lexer } from 'yaml';

export interface YamlToken {
  source: string;
  offset: number;
  /** The text of a plain or block scalar, which may look like any other token. */
  isContent: boolean;
  /** Within `[]` or `{}`. */
  inFlow: boolean;
}

const MARKERS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
// Only a key must stay with the lexer that began its line, and no key is this long.
const MAX_HELD = 1024;

/**
 * The `yaml` package's tokens, but with kubectl's view of indentation: inside quotes, `[]` and `{}` there is none.
 * The lexer demands no indentation at the top level, so where such a value runs past its line,
 * a fresh lexer takes over from the value's first character.
 */
export function* yamlTokens(text: string): Generator<YamlToken> {
  let tokens: Iterator<string> = new Lexer().lex(text);
  let offset = 0;
  let restartedAt = -1;
  let depth = 0;
  let previous = '';
  // The tokens of the quoted or bracketed value that began at `start`, until it is known to fit on its line.
  let held: YamlToken[] = [];
  let start = 0;
  for (let next = tokens.next(); !next.done; next = tokens.next()) {
    const source = next.value;
    const isContent = previous === CST.SCALAR;
    const first = isContent ? '' : source[0];
    previous = isContent ? '' : source;
    const token = { source, offset, isContent, inFlow: depth > 0 };
    if (depth === 0) start = offset;
    if (isContent || !MARKERS.includes(source)) offset += source.length;
    if (first === '[' || first === '{') depth++;
    else if (depth > 0 && (first === ']' || first === '}')) depth--;

    const isQuoted = first === '"' || first === "'";
    if (start === restartedAt || (depth === 0 && held.length === 0 && !isQuoted)) {
      yield token;
    } else if (
      source.includes('\n') ||
      held.length > MAX_HELD ||
      (isQuoted && text[offset] === '\n' && !isClosed(source))
    ) {
      tokens = new Lexer().lex(text.slice(start));
      tokens.next();
      [offset, restartedAt, depth, previous, held] = [start, start, 0, '', []];
    } else {
      held.push(token);
      if (depth > 0) continue;
      yield* held;
      held = [];
    }
  }
  yield* held;
}

function isClosed(quoted: string): boolean {
  const inner = quoted.slice(1);
  return quoted[0] === '"' ? inner.replace(/\\./g, '').endsWith('"') : inner.replaceAll("''", '').endsWith("'");
}
