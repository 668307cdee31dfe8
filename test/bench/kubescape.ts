import { ALLOWED, builtLibrary, HAS_KUBESCAPE, kubescapeDocuments, NO_KUBESCAPE, times } from './inputs.js';
import { atMost, row } from './report.js';
import { interleave, ratios } from './rounds.js';

export const title = "Kubescape's 60 policies on the pod of allowed.json, in process";

const BATCH = 10;

/** Microseconds a call. Each call gets an input of its own, made off the clock, so nothing can be remembered of it. */
function timeEach({ input, work }, milliseconds: number): number {
  let [spent, calls] = [0, 0];
  while (spent < milliseconds) {
    const inputs = times(BATCH, input);
    const started = performance.now();
    for (const item of inputs) work(item);
    spent += performance.now() - started;
    calls += BATCH;
  }
  return (spent * 1000) / calls;
}

export async function measure({ quick }) {
  if (!HAS_KUBESCAPE) return [NO_KUBESCAPE];
  const library = await builtLibrary('kubescape');
  const policies = library.loadPolicies(kubescapeDocuments(library));
  const parse = { input: () => ALLOWED.text, work: JSON.parse };
  const judge = {
    input: () => JSON.parse(ALLOWED.text),
    work: (review) => library.check(policies, { review }, { now: 0 }),
  };
  const { findings, skipped } = judge.work(judge.input());
  if (policies.listed.length !== 60 || skipped.length > 0) {
    throw new Error(`${policies.listed.length} policies are loaded, and ${skipped.length} were skipped`);
  }

  // The compiler takes longer than one round to settle on this much code.
  timeEach(judge, quick ? 500 : 2000);
  const [parses, judgements] = await interleave(quick ? 3 : 15, [parse, judge], (side) => timeEach(side, 200));
  return [
    row('One `JSON.parse` of the review', parses, 'µs'),
    row(`Judging the parsed review (${findings.length} findings)`, judgements, 'µs'),
    row('Judging against parsing', ratios(judgements, parses), 'times', atMost(15)),
  ];
}
