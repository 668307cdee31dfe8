import { Composer, type CST, type ErrorCode, type ParsedNode, Parser, type YAMLError } from 'yaml';
import { InputError, LimitError, type Location } from '../json/input-error.js';
import { MAX_DEPTH, TOO_DEEP } from '../json/scan.js';
import { inKubectlDialect } from './yaml-dialect.js';
import { yamlTokens } from './yaml-tokens.js';

export const UNRENDERED = 'this looks like an unrendered {{ }} template; render it first, or quote the value';

export const NO_BREAK_SPACE = 'a no-break space (U+00A0) is next to a key; replace it with a plain space';

const NEXT_LINE = '\u0085';
const CONTROL_CHARACTER = /[^\t\n -~\u0085\u00a0-\ufffd]/;

// Our own words, since the library's messages may quote the source, which may be a Secret.
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape; double it, or use single quotes',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value that starts with this character must be quoted',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value that holds ": " is not quoted',
  BLOCK_IN_FLOW: 'a comma or a closing bracket is missing',
  MISSING_CHAR: 'a quote, bracket, comma, colon or dash is missing',
  MULTILINE_IMPLICIT_KEY: 'a colon is missing after a key, or the indentation is wrong',
  TAB_AS_INDENT: 'a tab is used to indent; use spaces',
};

/** What comes along when YAML is pasted from elsewhere. It explains a fault better than the parser can. */
const PASTED: [RegExp, string][] = [
  [/^%(?:YAML|TAG) /m, 'kubectl reads no %YAML or %TAG directive; remove this line'],
  [/^(?:```|~~~)/m, 'this is a Markdown code fence; remove it, and keep only the YAML inside'],
  [/^[ -]*(?:\w[\w./-]*:)?\u00a0/m, NO_BREAK_SPACE],
];

/** The syntax tree of the first document in `text`, which is the only one that kubectl reads. Scalars stay text. */
export function readYamlTree(text: string, locationAt: (offset: number) => Location): ParsedNode | null {
  const control = text.search(CONTROL_CHARACTER);
  if (control !== -1) {
    const code = text.charCodeAt(control).toString(16).toUpperCase().padStart(4, '0');
    throw new InputError(`YAML may not hold the control character U+${code}`, locationAt(control));
  }
  const composer = new Composer({ schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, merge: false });
  const [document] = composer.compose(firstDocument(text.replaceAll(NEXT_LINE, '\n'), locationAt), true, text.length);
  const fault = document?.errors.find((error) => !isTolerated(error));
  if (fault === undefined) return document?.contents ?? null;
  const offset = Math.min(fault.pos[0], text.length - 1);
  const template = templateNear(text, offset);
  if (template !== undefined) throw new InputError(UNRENDERED, locationAt(template));
  for (const [pattern, cause] of PASTED) {
    const start = text.search(pattern);
    if (start !== -1 && !text.slice(offset, start).includes('\n')) throw new InputError(cause, locationAt(start));
  }
  const cause = CAUSES[fault.code] ?? 'something unexpected is here; check the indentation and the quotes';
  throw new InputError(`not valid YAML or JSON: ${cause}`, locationAt(offset));
}

function* firstDocument(text: string, locationAt: (offset: number) => Location): Generator<CST.Token> {
  const parser = new Parser();
  for (const { source, offset } of inKubectlDialect(yamlTokens(text), text)) {
    parser.offset = offset;
    for (const parsed of parser.next(source)) {
      yield parsed;
      if (parsed.type === 'doc-end') return;
    }
    // Beside the containers, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw new LimitError(TOO_DEEP, locationAt(offset));
  }
  yield* parser.end();
}

/** kubectl lets a comment follow a quote or a bracket without a space. */
function isTolerated({ message }: YAMLError): boolean {
  return message.startsWith('Comments must be separated');
}

/** The offset of a `{{` outside quotes and comments, on the faulty line or on one next to it. */
function templateNear(text: string, offset: number): number | undefined {
  const lineStart = (at: number): number => (at <= 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
  const start = lineStart(lineStart(offset) - 1);
  const lines = text.slice(start).split('\n', 3).join('\n');
  const index = lines.replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, (skipped) => ' '.repeat(skipped.length)).indexOf('{{');
  return index === -1 ? undefined : start + index;
}
