import { GCProfiler, getHeapStatistics } from 'node:v8';
import { document, reviewOf } from '../asking.js';
import { ALLOWED, builtLibrary, times } from './inputs.js';
import { atMost, figure, row } from './report.js';
import { interleave, median, ratios } from './rounds.js';

export const title = 'diff, merge and patch on a pod of 1, 10 and 100 times the usual size';

const SIZES = [1, 10, 100];
/** For ten times the input. In proportion is 10, and quadratic is 100; the slack is for the processor's caches. */
const GROWTH = atMost(15);

const POD = JSON.parse(ALLOWED.text).request.object;
const [APP] = POD.spec.containers;

/** Two ways to be large: many big items, or one long list of small ones, which is where a quadratic search shows. */
const SHAPES = {
  containers: (size, value) =>
    times(4 * size, (index) => ({ ...APP, name: `c${index}`, env: [{ name: 'VARIABLE', value }] })),
  variables: (size, value) => [{ ...APP, env: times(100 * size, (index) => ({ name: `VARIABLE_${index}`, value })) }],
};

/** Parsed from text, as real input is, so that no two objects share a part. */
const podOf = (containers) => JSON.parse(JSON.stringify({ ...POD, spec: { ...POD.spec, containers } }));
const reversed = (containers) => containers.map((item) => ({ ...item, env: item.env.toReversed() })).reverse();
const countNew = (result) => JSON.stringify(result).split('"new"').length - 1;

/** Each makes a call that changes every variable from "old" to "new". */
const OPERATIONS = {
  '`semanticDiff`'({ semanticDiff }, before, after) {
    const [oldPod, pod] = [podOf(before), podOf(after)];
    return () => semanticDiff(oldPod, pod);
  },
  '`strategicMerge`'({ strategicMerge }, before, after) {
    const [pod, patch] = [podOf(before), podOf(reversed(after))];
    return () => strategicMerge(pod, patch);
  },
  'A mutation with its patch'({ check, loadPolicies }, before, after) {
    const patch = { spec: { containers: after.map(({ name, env }) => ({ name, env })) } };
    const spec = { match: { kinds: ['Pod'] }, onConflict: 'Replace', patch };
    const [policies, review] = [loadPolicies([document('MergePolicy', 'env', spec)]), reviewOf(podOf(before))];
    return () => check(policies, { review }, { now: 0 }).patch;
  },
};

/** Microseconds, and kilobytes allocated, a call: what the heap grew by, and what was collected meanwhile. */
function cost(call: () => unknown, milliseconds: number) {
  const profiler = new GCProfiler();
  profiler.start();
  const heapBefore = getHeapStatistics().used_heap_size;
  const started = performance.now();
  let calls = 0;
  for (; performance.now() - started < milliseconds; calls++) call();
  const time = ((performance.now() - started) * 1000) / calls;
  let bytes = getHeapStatistics().used_heap_size - heapBefore;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return { time, memory: bytes / 1000 / calls };
}

/** Judges the steeper of the two steps. */
function growthRow(what: string, bySize: number[][], unit: string) {
  const steps = [ratios(bySize[1], bySize[0]), ratios(bySize[2], bySize[1])];
  const line = row(what, median(steps[0]) > median(steps[1]) ? steps[0] : steps[1], 'times', GROWTH);
  const figures = bySize.map((samples) => figure(median(samples))).join(' / ');
  return { ...line, measured: `${figures} ${unit}; the steeper step is ${line.measured}` };
}

export async function measure({ quick }) {
  const library = await builtLibrary('scaling');
  const rows = [];
  for (const [operation, prepare] of Object.entries(OPERATIONS)) {
    for (const [shape, containers] of Object.entries(SHAPES)) {
      const what = `${operation}, many ${shape}`;
      const calls = SIZES.map((size) => {
        const after = containers(size, 'new');
        const call = prepare(library, containers(size, 'old'), after);
        if (countNew(call()) !== countNew(after)) throw new Error(`${what}: changes are missing at size ${size}`);
        return call;
      });
      const samples = await interleave(quick ? 1 : 7, calls, (call) => cost(call, 150));
      const bySize = (key) => samples.map((rounds) => rounds.map((sample) => sample[key]));
      rows.push(
        growthRow(`${what}: time`, bySize('time'), 'µs'),
        growthRow(`${what}: allocated`, bySize('memory'), 'kB'),
      );
    }
  }
  return rows;
}
