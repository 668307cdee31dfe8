import type { LogEntry } from './log-entry.js';

// CloudWatch bills each combination of dimensions, so a cluster or a policy is a field to query, not a dimension.
const METRICS = [
  {
    Namespace: 'Usher',
    Dimensions: [['function', 'verdict']],
    Metrics: [{ Name: 'durationMs', Unit: 'Milliseconds' }],
  },
];

/** A log line that CloudWatch also reads as a metric. The metric's sample count is the number of decisions. */
export function embeddedMetricsLine(entry: LogEntry, functionName: string): string {
  const _aws = { Timestamp: entry.time, CloudWatchMetrics: METRICS };
  return `${JSON.stringify({ ...entry, function: functionName, _aws })}\n`;
}
