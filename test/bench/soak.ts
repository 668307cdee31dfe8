import { ALLOWED, DENIED, POD_CHECKS, times } from './inputs.js';
import { load } from './load.js';
import { atMost, row, under } from './report.js';
import { median } from './rounds.js';
import { startUsher } from './servers.js';
import { expectSameVerdicts } from './verdicts.js';

export const title = 'Ten minutes of load, half of it allowed and half denied';

const PARTS = 10;

export async function measure({ quick }) {
  const seconds = quick ? 10 : 600;
  const server = await startUsher(POD_CHECKS);
  await expectSameVerdicts([server]);

  const samples: number[] = [];
  const sampler = setInterval(
    () => {
      samples.push(server.memory().resident);
      server.discardLog();
    },
    (seconds * 1000) / 600,
  );
  const loads = await Promise.all([ALLOWED, DENIED].map((review) => load(server, review, seconds))).finally(() =>
    clearInterval(sampler),
  );
  await expectSameVerdicts([server]);

  const length = samples.length / PARTS;
  const parts = times(PARTS, (index) => samples.slice(index * length, (index + 1) * length));
  // The heap finds its size during the first part.
  const growth = median(parts.at(-1)) / median(parts[1]);
  return [
    ...parts.map((part, index) => row(`Resident memory, up to ${((index + 1) * seconds) / PARTS} s`, part, 'MB')),
    row('The last of these against the second', [growth], 'times', atMost(1.05)),
    row('Peak resident memory', [server.memory().peak], 'MB', under(128)),
    row('Answered with no error', [loads[0].requests + loads[1].requests], 'requests'),
  ];
}
