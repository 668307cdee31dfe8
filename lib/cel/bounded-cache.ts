import type { Budget } from './budget.js';

type Make<Value> = (key: string, budget: Budget) => Value;

/** `make`, remembering what it gave for the latest `capacity` keys. */
export function boundedCache<Value>(capacity: number, make: Make<Value>): Make<Value> {
  const entries = new Map<string, Value>();
  return (key, budget) => {
    let value = entries.get(key);
    if (value === undefined) {
      value = make(key, budget);
      if (entries.size >= capacity) entries.delete(entries.keys().next().value ?? '');
      entries.set(key, value);
    }
    return value;
  };
}
