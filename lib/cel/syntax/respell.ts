import { utf8Octets } from '../text.js';

/**
 * The parser departs from CEL's grammar in a few places. This respells an expression into what it reads correctly:
 * - `?` before a list item, map key or index becomes a conditional on `OPTIONAL_MARK`;
 * - `==` and `!=` become `<=`, as CEL gives all relations one precedence;
 * - every name gets `NAME_PREFIX`, which keeps the parser's own macros and reserved words out of the way;
 * - raw strings, bytes beyond ASCII, line ends in strings, `.5`, `[,]`, form feeds and a leading dot are spelled plainly.
 */
export interface Respelled {
  text: string;
  /** The real operator, by the offset of the `<=` that stands for it. */
  equalities: Map<number, '==' | '!='>;
  sourceOffset(offset: number): number;
}

export const NAME_PREFIX = '_';
export const OPTIONAL_MARK = 'optional';

const RAW_STRING = String.raw`[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\n\r]*"|'[^'\n\r]*')`;
const STRING = String.raw`[bB]?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^"\\\n\r])*"|'(?:\\.|[^'\\\n\r])*')`;
const NUMBER = String.raw`0x[\da-fA-F]+[uU]?|\d+[uU]|(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?`;
const TOKEN = new RegExp(
  String.raw`((?:[ \t\r\n\f]|//[^\n]*)+)|(${RAW_STRING})|(${STRING})|(${NUMBER})|([A-Za-z_]\w*)|[=!<>]=|["'][^]*|[^]`,
  'g',
);
const KEYWORDS = new Set(['true', 'false', 'null', 'in']);

export function respell(source: string): Respelled {
  const equalities = new Map<number, '==' | '!='>();
  const starts: number[] = [];
  const sourceStarts: number[] = [];
  let text = '';
  let previous = '(';
  for (const { 0: token, 1: blank, 2: raw, 3: quoted, 4: number, 5: name, index } of source.matchAll(TOKEN)) {
    starts.push(text.length);
    sourceStarts.push(index);
    if (blank !== undefined) {
      text += ' ';
      continue;
    }
    if (raw !== undefined) text += plainString(escapeRaw(raw));
    else if (quoted !== undefined) text += plainString(quoted);
    else if (number !== undefined) text += number.startsWith('.') ? ` 0${number}` : number;
    else if (name !== undefined) text += KEYWORDS.has(name) ? name : NAME_PREFIX + name;
    else if (token === '?' && '[{,'.includes(previous)) text += `${OPTIONAL_MARK}?0:`;
    else if (token === ',' && '[{'.includes(previous) && /^\s*[\]}]/.test(source.slice(index + 1))) text += ' ';
    else if (token === '.' && isLeadingDot(previous, source.charAt(index + 1))) text += ' ';
    else if (token === '==' || token === '!=') {
      equalities.set(text.length, token);
      text += '<=';
    } else text += token;
    previous = token;
  }
  const sourceOffset = (offset: number): number =>
    offset >= text.length ? source.length : (sourceStarts[starts.findLastIndex((start) => start <= offset)] ?? 0);
  return { text, equalities, sourceOffset };
}

function isLeadingDot(previous: string, next: string): boolean {
  return (previous === 'in' || !/[\w)\]}"'.]$/.test(previous)) && /[A-Za-z_]/.test(next);
}

function escapeRaw(literal: string): string {
  return literal.replace(/[rR]/, '').replaceAll('\\', '\\\\');
}

function plainString(literal: string): string {
  const text = literal.replace(/\r\n?/g, '\n');
  return /^b/i.test(text) ? utf8Octets(text) : text;
}
