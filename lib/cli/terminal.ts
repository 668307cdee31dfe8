const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** CI runners obey `##[command]` and `##vso[command]` wherever it is in a line of the log. */
const LOG_COMMAND = /(?<=#)#(?=(?:vso)?\[)/gi;

/** Spells out control and direction characters, so that a user's text cannot move the cursor or start a new line. */
export function printable(text: string): string {
  return text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One line that neither a terminal nor a CI runner takes for a command. Its escapes are JSON's. */
export function inertLine(text: string): string {
  return printable(text)
    .replace(LOG_COMMAND, '\\u0023')
    .replace(/^(\s*):(?=:)/, '$1\\u003a');
}

/** Standard output is for results, so everything else goes to standard error. */
export function note(message: string): void {
  process.stderr.write(`usher: ${inertLine(message)}\n`);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}
