import type { Budget } from '../budget.js';
import { widthAt } from '../text.js';

const ESCAPE = String.raw`\\[dwDW!-/:-@[-\x60{-~]`;
const CLASS = String.raw`\[(?!\^\])(?:${ESCAPE}|[ -Z^-~])+\]`;
const COUNT = String.raw`(?:0|[1-9]\d{0,2})`;
const REPEAT = String.raw`[*+?]|\{${COUNT}(?:,${COUNT}?)?\}`;
const TOKEN = new RegExp(
  String.raw`(${ESCAPE}|${CLASS}|[\w !"#%&',./:;<=>@~-])(${REPEAT})?|\((?:\?:)?|\)\??|[|^$]`,
  'gy',
);

const PLAIN_START = /^(?:[\w :/-](?![*+?{]))+/;

const LONGEST_SOURCE = 200;
const STEPS_PER_UNIT = 16;

/** A repeated character, or a fork between alternatives: a place where a search may have to try several ways. */
interface Choice {
  ways: number;
  /** Whether each way takes another character, so that a short text allows only a few. */
  consumes: boolean;
}

/**
 * A pattern that means the same to RE2 and to the engine's own, much faster, matcher. That one backtracks, so it gets
 * only patterns in which no group repeats, and only texts for which its worst case is known to be small.
 */
export class NativePattern {
  private constructor(
    private readonly regex: RegExp,
    private readonly choices: readonly Choice[],
    private readonly anchored: boolean,
    /** The plain text that every match starts with. */
    private readonly prefix: string,
  ) {}

  static tryCompile(source: string): NativePattern | undefined {
    // The two disagree on whether an optional group may take an empty alternative.
    if (source.length > LONGEST_SOURCE || (source.includes('|') && source.includes(')?'))) return undefined;
    const choices: Choice[] = [];
    const alternatives = [1];
    let anchored = source.startsWith('^');
    let translated = '';
    let read = 0;
    for (const [token, atom, repeat = ''] of source.matchAll(TOKEN)) {
      read += token.length;
      translated += atom === undefined ? token : translate(atom) + repeat;
      if (atom !== undefined) choices.push({ ways: waysOf(repeat), consumes: true });
      else if (token.startsWith('(')) alternatives.push(1);
      else if (token.startsWith(')')) alternatives.pop();
      if (token === ')?') choices.push({ ways: 2, consumes: false });
      if (token === '|') {
        const count = alternatives.pop() ?? 1;
        anchored &&= alternatives.length > 0;
        alternatives.push(count + 1);
        choices.push({ ways: (count + 1) / count, consumes: false });
      }
    }
    const prefix = source.includes('|') ? '' : (PLAIN_START.exec(source)?.[0] ?? '');
    try {
      return read === source.length
        ? new NativePattern(new RegExp(translated, 'gu'), choices, anchored, prefix)
        : undefined;
    } catch {
      return undefined;
    }
  }

  /** Pays for the worst case on this text, unless that is more than a few units a character. */
  accepts(text: string, budget: Budget): boolean {
    const places = text.length + 1;
    // With no such start in the text, every try ends within it.
    if (!text.includes(this.prefix)) {
      budget.chargeScan(64 + places * (2 + this.prefix.length));
      return true;
    }
    let paths = this.anchored ? 1 : places;
    let steps = places;
    for (const { ways, consumes } of this.choices) {
      paths *= consumes && ways > places ? places : ways;
      steps += paths;
    }
    const cost = Math.ceil(steps / STEPS_PER_UNIT);
    if (cost > 384 + 4 * text.length) return false;
    budget.charge(4 + cost + (this.choices.length >> 2));
    budget.chargeScan(2 * text.length);
    return true;
  }

  test(text: string): boolean {
    this.regex.lastIndex = 0;
    return this.regex.test(text);
  }

  /** Where each match starts and ends. */
  *spans(text: string): Generator<[number, number]> {
    this.regex.lastIndex = 0;
    for (let match = this.regex.exec(text); match !== null; match = this.regex.exec(text)) {
      yield [match.index, this.regex.lastIndex];
      if (match[0] === '') this.regex.lastIndex += widthAt(text, match.index);
    }
  }
}

function translate(atom: string): string {
  if (atom === '.') return String.raw`[^\n]`;
  return atom.replace(/\\(.)/g, (escaped, character: string) =>
    /[dw]/i.test(character) ? escaped : `\\x${character.charCodeAt(0).toString(16)}`,
  );
}

/** For a count, one more than the most characters taken: a fixed count has one way, but as many steps. */
function waysOf(repeat: string): number {
  if (repeat === '') return 1;
  if (repeat === '?') return 2;
  const most = /(\d+)\}/.exec(repeat)?.[1];
  return most === undefined ? Number.POSITIVE_INFINITY : Number(most) + 1;
}
