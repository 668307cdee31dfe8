import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import { titleOf } from '../check/identity.js';
import type { Outcome } from '../check/outcome.js';
import { printable } from '../terminal.js';
import { inertJson } from './escape.js';
import { checkoutPath, type Place, placeOf } from './places.js';
import { remarksOn, sentenceOf } from './remarks.js';
import { ignoredNotices, removalNotice } from './summary.js';

/** SARIF 2.1.0, with a rule for each policy that has something to say. */
export function sarifReport(outcome: Outcome): string {
  const results = outcome.results.flatMap((result) =>
    remarksOn(result, outcome.strict)
      .filter(({ label }) => label !== 'mutated')
      .map((remark) => ({
        ruleId: remark.policy,
        level: remark.severity,
        message: message(`${titleOf(result.question)}: ${sentenceOf(remark)}`),
        locations: [location(remark)],
      })),
  );
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({ id }));
  const toolExecutionNotifications = [
    ...outcome.removed.map((question) => ({
      level: 'note',
      message: message(removalNotice(question)),
      locations: [location(placeOf(question))],
    })),
    ...ignoredNotices(outcome).map((notice) => ({ level: 'note', message: message(notice) })),
  ];
  return inertJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'usher', version: manifest.version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  });
}

/** Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link. */
function message(text: string): { text: string } {
  return { text: printable(text).replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function location({ file, line }: Place): object {
  const path = checkoutPath(file);
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}
