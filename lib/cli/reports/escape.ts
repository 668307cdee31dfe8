import { stringifyJson } from '../../json/text.js';
import { printable } from '../terminal.js';

/** CI runners obey `##[command]` and `##vso[command]` wherever it is in a line of the log. */
const LOG_COMMAND = /(?<=#)#(?=(?:vso)?\[)/gi;
const NOT_XML = /[\ud800-\udfff\ufffe\uffff]/gu;

/** One line that neither a terminal nor a CI runner takes for a command. Its escapes are JSON's. */
export function inertLine(text: string): string {
  return printable(text)
    .replace(LOG_COMMAND, '\\u0023')
    .replace(/^(\s*):(?=:)/, '$1\\u003a');
}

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
