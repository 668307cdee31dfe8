import type { Decision } from '../../admission/decision.js';
import { InputError } from '../../json/input-error.js';
import { locate } from '../../manifests/source.js';
import { titleOf } from './identity.js';
import { ItemError, type Judge } from './judge.js';
import type { Question } from './pairing.js';
import type { Progress } from './progress.js';

export interface Answer {
  cluster: string | undefined;
  decision: Decision;
}

export interface Result {
  question: Question;
  /** One for each cluster that was asked about. */
  answers: Answer[];
}

/** All that a report is made from. */
export interface Outcome {
  results: Result[];
  /** Only on the old side, and not judged. */
  removed: Question[];
  ignored: string[];
  strict: boolean;
}

export async function answerAll(
  judge: Judge,
  questions: readonly Question[],
  { clusters, explain }: { clusters: readonly (string | undefined)[]; explain: boolean | undefined },
  progress: Progress,
): Promise<Result[]> {
  const items = questions.map(({ item }) => item);
  const results = questions.map((question): Result => ({ question, answers: [] }));
  try {
    for (const [round, cluster] of clusters.entries()) {
      const decisions = await judge.decide(items, { cluster, explain }, (done) =>
        progress.show('made', round * items.length + done, clusters.length * items.length, 'checks'),
      );
      for (const [index, decision] of decisions.entries()) results[index]?.answers.push({ cluster, decision });
    }
  } catch (error) {
    const question = error instanceof ItemError && questions[error.index];
    if (!question) throw error;
    throw new InputError([titleOf(question), error.message].filter(Boolean).join(': '), locate(question.source));
  }
  return results;
}

export function passes({ allowed, findings, skipped }: Decision, strict: boolean): boolean {
  return allowed && !(strict && (skipped.length > 0 || findings.some(({ action }) => action === 'Warn')));
}

export function allPass({ results, strict }: Outcome): boolean {
  return results.every(({ answers }) => answers.every(({ decision }) => passes(decision, strict)));
}
