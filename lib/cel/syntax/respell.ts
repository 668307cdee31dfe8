import { utf8Octets } from '../text.js';

/**
 * The parser departs from CEL's grammar in a few places. This respells an expression into what it reads correctly:
 * - `?` before a list item, map key or index becomes a conditional on `OPTIONAL_MARK`;
 * - `==` and `!=` become `<=`, as CEL gives all relations one precedence;
 * - the names of the parser's own macros, and names that only it reserves, are hidden behind an underscore;
 * - a field name in backquotes is spelled in hex behind `_0`, which no hidden name starts with;
 * - raw strings, bytes beyond ASCII, line ends in strings, `.5`, `[,]`, form feeds and a leading dot are spelled plainly.
 */
export interface Respelled {
  text: string;
  /** The real operator, by the offset of the `<=` that stands for it. */
  equalities: Map<number, '==' | '!='>;
  sourceOffset(offset: number): number;
}

export const OPTIONAL_MARK = '_';

const RAW_STRING = String.raw`\b[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\n\r]*"|'[^'\n\r]*')`;
const STRING = String.raw`(?:\b[bB])?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^"\\\n\r])*"|'(?:\\.|[^'\\\n\r])*')`;
const QUOTED_FIELD = '(?<=[.?])`[\\w./ -]+`';
const HIDDEN_NAME = String.raw`\b(?:_\w*|has|all|exists|exists_one|map|filter|bind|prototype)\b`;
const PUNCTUATION = String.raw`[=!]=|\?|,(?=\s*[\]}])|(?<!\w)\.`;
const UNCLOSED_STRING = `["'][^]*`;
const TOKEN = new RegExp(
  String.raw`(//[^\n]*|\f)|(${RAW_STRING})|(${STRING})|(${HIDDEN_NAME})|${QUOTED_FIELD}|${PUNCTUATION}|${UNCLOSED_STRING}`,
  'g',
);

export function respell(source: string): Respelled {
  const equalities = new Map<number, '==' | '!='>();
  const edits: { end: number; growth: number }[] = [];
  let text = '';
  let copied = 0;
  // The code just before a token, without blanks and comments.
  let before = '(';
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(source); match !== null; match = TOKEN.exec(source)) {
    const token = match[0];
    const between = source.slice(copied, match.index);
    copied = TOKEN.lastIndex;
    before = between.trimEnd() || before;
    text += between;
    if (token === '==' || token === '!=') equalities.set(text.length, token);
    const spelling = spell(match, before, source.charAt(copied));
    text += spelling;
    if (spelling.length !== token.length) edits.push({ end: text.length, growth: text.length - copied });
    if (match[1] === undefined) before = token;
  }
  return {
    text: text + source.slice(copied),
    equalities,
    sourceOffset: (offset) => offset - (edits.findLast(({ end }) => end <= offset)?.growth ?? 0),
  };
}

/** The name that the source has for one in the respelled text. */
export function revealed(name: string): string {
  if (name.startsWith('_0'))
    return name.slice(2).replace(/../g, (hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return name.startsWith('_') ? name.slice(1) : name;
}

function spell(match: RegExpExecArray, before: string, after: string): string {
  const { 0: token, 1: blank, 2: raw, 3: quoted, 4: name } = match;
  if (quoted !== undefined) return plainString(quoted);
  if (name !== undefined) return `_${name}`;
  if (raw !== undefined) return plainString(raw.replace(/[rR]/, '').replaceAll('\\', '\\\\'));
  if (blank !== undefined) return ' ';
  if (token.startsWith('`'))
    return `_0${token.slice(1, -1).replace(/./g, (character) => character.charCodeAt(0).toString(16))}`;
  if (token === '==' || token === '!=') return '<=';
  const last = before.slice(-1);
  if (token === '?') return '[{,'.includes(last) ? `${OPTIONAL_MARK}?0:` : token;
  if (token === ',') return '[{'.includes(last) ? ' ' : token;
  if (token !== '.') return token;
  if (/\d/.test(after)) return ' 0.';
  const followsOperand = /[\w)\]}"'.]/.test(last) && !/\bin$/.test(before.slice(-3));
  return followsOperand || !/\w/.test(after) ? token : ' ';
}

function plainString(literal: string): string {
  const text = literal.includes('\r') ? literal.replace(/\r\n?/g, '\n') : literal;
  return text.startsWith('b') || text.startsWith('B') ? utf8Octets(text) : text;
}
