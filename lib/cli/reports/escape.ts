import { stringifyJson } from '../../json/text.js';
import { inertLine } from '../terminal.js';

const NOT_XML = /[\ud800-\udfff\ufffe\uffff]/gu;

/** The same value to a parser, and harmless in a log. */
export function inertJson(value: unknown): string {
  return `${stringifyJson(value, 2).split('\n').map(inertLine).join('\n')}\n`;
}

/** For an attribute or a line of text. */
export function inertXml(text: string): string {
  const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  return inertLine(text)
    .replace(NOT_XML, '\ufffd')
    .replace(/[&<>"]/g, (character) => entities[character] ?? '');
}
