import { CST } from 'yaml';
import type { YamlToken } from './yaml-tokens.js';

const ENDS_FLOW_ITEM = /^[,\]}]/;

/** Rewrites the tokens that kubectl's YAML 1.1 reads otherwise than the `yaml` package's 1.2. */
export function* inKubectlDialect(tokens: Iterable<YamlToken>, text: string): Generator<YamlToken> {
  let blanks: YamlToken[] = [];
  let consumed = -1;
  for (const token of tokens) {
    const { source, offset, isContent, inFlow } = token;
    // The lexer puts an empty scalar between such a `-` or `:` and a comma.
    if (offset < consumed || (offset === consumed && (source === CST.SCALAR || source === ''))) continue;
    if (!isContent && /^[ \n#]/.test(source)) {
      blanks.push(token);
      continue;
    }
    // A `|` or `>` on a line of its own need not be indented, which templates rely on.
    const startsBlock = !isContent && /^[|>]/.test(source);
    for (const blank of blanks) yield startsBlock ? { ...blank, source: ' ' } : blank;
    blanks = [];

    const end = offset + source.length;
    if (isContent) {
      // `[a:]` holds the text "a:".
      const keepsColon = inFlow && text[end] === ':' && ENDS_FLOW_ITEM.test(text.charAt(end + 1));
      if (keepsColon) consumed = end + 1;
      yield keepsColon ? { ...token, source: `${source}:` } : token;
    } else if (source === '-' && inFlow && ENDS_FLOW_ITEM.test(text.charAt(end))) {
      // As in `[cat, -]`.
      consumed = end;
      yield { ...token, source: CST.SCALAR };
      yield token;
    } else if (source[0] === '*' && source.endsWith(':')) {
      yield { ...token, source: source.slice(0, -1) };
      yield { ...token, source: ':', offset: end - 1 };
    } else if (source[0] === '"' && source.includes('\\')) {
      yield { ...token, source: source.replace(/\\(?:\n[ \t\n]*|.)/g, respellEscape) };
    } else {
      yield token;
    }
  }
  yield* blanks;
}

/** `\'` is a quote, and each empty line after an escaped line break is a line break. */
function respellEscape(sequence: string): string {
  if (sequence === "\\'") return "'";
  return sequence[1] === '\n' ? `${'\\n'.repeat(sequence.split('\n').length - 2)}\\\n` : sequence;
}
