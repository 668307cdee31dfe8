import { median } from './rounds.js';

export interface Row {
  what: string;
  measured: string;
  target?: string;
  result?: 'met' | 'missed' | 'skipped';
}

interface Target {
  words: string;
  bound: number;
  holds(value: number): boolean;
}

export const atLeast = (bound: number): Target => ({ words: 'at least', bound, holds: (value) => value >= bound });
export const atMost = (bound: number): Target => ({ words: 'at most', bound, holds: (value) => value <= bound });
export const under = (bound: number): Target => ({ words: 'under', bound, holds: (value) => value < bound });

export function figure(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/** The median of `samples`, their spread, and whether the median meets the target, if there is one. */
export function row(what: string, samples: number[], unit: string, target?: Target): Row {
  const spread = samples.length > 1 ? ` (${figure(Math.min(...samples))} to ${figure(Math.max(...samples))})` : '';
  return {
    what,
    measured: `${figure(median(samples))} ${unit}${spread}`,
    ...(target && {
      target: `${target.words} ${figure(target.bound)} ${unit}`,
      result: target.holds(median(samples)) ? 'met' : 'missed',
    }),
  };
}

export function markdown(rows: Row[]): string {
  const lines = [
    ['Work', 'Measured', 'Target', 'Result'],
    ['---', '---', '---', '---'],
    ...rows.map(({ what, measured, target = '', result = '' }) => [what, measured, target, result]),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
