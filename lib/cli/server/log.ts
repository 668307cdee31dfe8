import type { LogEntry } from '../../http/log-entry.js';

const FLUSH_AFTER_MS = 10;

export interface Log {
  add(entry: LogEntry): void;
  flush(): void;
}

/** Gathers entries for a moment, so that many lines share one system call and none delays an answer. */
export function createLog(write: (entries: LogEntry[]) => void): Log {
  let pending: LogEntry[] = [];
  function flush(): void {
    const entries = pending;
    pending = [];
    if (entries.length > 0) write(entries);
  }
  return {
    add(entry) {
      if (pending.push(entry) === 1) setTimeout(flush, FLUSH_AFTER_MS);
    },
    flush,
  };
}
