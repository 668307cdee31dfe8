import { expect, test } from 'vitest';
import { askCluster } from '../cel/ask-cluster.js';
import { answerOf } from '../cel/evaluate.js';
import { recordedCases } from '../conformance/cases.js';
import { departures } from '../conformance/cel-spec.js';
import { startCluster } from './cluster.js';

const recorded = recordedCases(new URL('../cel/kubernetes.jsonl', import.meta.url));

async function compareWithCluster(cases, options) {
  const cluster = await startCluster();
  try {
    const answers = await askCluster(
      cluster,
      cases.map(({ expression }) => expression),
      options,
    );
    for (const [i, { expression, usher, answer }] of cases.entries()) {
      expect.soft(answers[i], expression).toBe(usher === undefined ? answerOf(expression) : answer);
    }
  } finally {
    await cluster.stop();
  }
}

test('the API server gives our answers', () =>
  compareWithCluster(
    recorded.filter(({ stored }) => !stored),
    {},
  ));

test('and in a stored policy, for the list extension', () =>
  compareWithCluster(
    recorded.filter(({ stored }) => stored),
    { stored: true },
  ));

test('where we fail the conformance suite, the API server answers as we do or refuses the expression', async () => {
  const expressions = Object.values(departures)
    .flat()
    .filter(({ bindings }) => bindings === undefined)
    .map(({ expr }) => expr);
  const cluster = await startCluster();
  try {
    const answers = await askCluster(cluster, expressions);
    for (const [i, expression] of expressions.entries()) {
      expect.soft([answerOf(expression), 'refused'], expression).toContain(answers[i]);
    }
  } finally {
    await cluster.stop();
  }
});
