import type { Writable } from 'node:stream';
import type { LogEntry } from '../../http/log-entry.js';

/** Writes one JSON line for each entry. The lines of one turn of the event loop share a system call. */
export function createLog(stream: Writable): (entry: LogEntry) => void {
  let pending = '';
  function flush(): void {
    stream.write(pending);
    pending = '';
  }
  return (entry) => {
    if (pending === '') setImmediate(flush);
    pending += `${JSON.stringify(entry)}\n`;
  };
}
