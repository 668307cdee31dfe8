import { titleOf } from '../check/identity.js';
import { STANDARD_INPUT } from '../check/inputs.js';
import type { Outcome } from '../check/outcome.js';
import { inertLine } from '../terminal.js';
import { asLines } from './output.js';
import { checkoutPath, type Place, placeOf } from './places.js';
import { remarksOn, sentenceOf } from './remarks.js';
import { removalNotice } from './summary.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub shows beside the lines of a pull request. */
export function githubReport({ results, removed, strict }: Outcome): string {
  const remarks = results.flatMap((result) =>
    remarksOn(result, strict)
      .filter(({ label }) => label !== 'mutated')
      .map((remark) =>
        annotation(
          COMMANDS[remark.severity],
          remark,
          remark.policy,
          `${titleOf(result.question)}: ${sentenceOf(remark)}`,
        ),
      ),
  );
  const removals = removed.map((question) => annotation('notice', placeOf(question), 'usher', removalNotice(question)));
  return asLines([...remarks, ...removals]);
}

function annotation(command: string, { file, line }: Place, title: string, message: string): string {
  const place = file === STANDARD_INPUT ? '' : `file=${encoded(checkoutPath(file), /[%:,]/g)},line=${line},`;
  const text = file === STANDARD_INPUT ? `${file}:${line}: ${message}` : message;
  return `::${command} ${place}title=${encoded(title, /[%:,]/g)}::${encoded(text, /%/g)}`;
}

function encoded(text: string, special: RegExp): string {
  return inertLine(text).replace(special, encodeURIComponent);
}
