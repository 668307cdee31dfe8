/** Spells out control and direction characters, so that a user's text cannot move the cursor or start a new line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Standard output is for results, so everything else goes to standard error. */
export function note(message: string): void {
  process.stderr.write(`usher: ${printable(message)}\n`);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}
