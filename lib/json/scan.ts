import { LimitError } from './input-error.js';

/** How deeply lists and objects may nest. Every recursive walker relies on it. */
export const MAX_DEPTH = 256;

/** How many values one JSON text may hold, keys included. */
export const MAX_VALUES = 1_000_000;

export const TOO_DEEP = `lists and objects are nested more than ${MAX_DEPTH} levels deep`;

/** Called for each token but `,` and `:`. A bracket has the depth of its own container, which is 1 at the top. */
export type TokenVisitor = (start: number, end: number, depth: number) => void;

const BACKSLASH = 0x5c;
const [WORD, GAP, QUOTE, OPEN, CLOSE] = [0, 1, 2, 3, 4];
const CHARACTER_KINDS = new Uint8Array(128);
for (const [kind, characters] of ['', ' \t\r\n,:', '"', '[{', ']}'].entries()) {
  for (const character of characters) CHARACTER_KINDS[character.charCodeAt(0)] = kind;
}

/** Finds the tokens of JSON in one pass and constant memory. It leaves judging the syntax to `JSON.parse`. */
export function scanJson(text: string, visit: TokenVisitor): void {
  let depth = 0;
  let at = 0;
  while (at < text.length) {
    const kind = kindAt(text, at);
    const start = at++;
    if (kind === GAP) continue;
    if (kind === QUOTE) at = endOfString(text, at);
    else if (kind === OPEN) depth++;
    else if (kind === WORD) while (at < text.length && kindAt(text, at) === WORD) at++;
    visit(start, at, depth);
    if (kind === CLOSE) depth--;
  }
}

export function opensAt(text: string, at: number): boolean {
  return kindAt(text, at) === OPEN;
}

export function closesAt(text: string, at: number): boolean {
  return kindAt(text, at) === CLOSE;
}

export function checkLimits(depth: number, values: number, maxValues = MAX_VALUES): void {
  if (depth > MAX_DEPTH) throw new LimitError(TOO_DEEP);
  if (values > maxValues) throw new LimitError(`the JSON holds more than ${maxValues} keys and values`);
}

function kindAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? (CHARACTER_KINDS[code] ?? WORD) : WORD;
}

function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return text.length;
}
