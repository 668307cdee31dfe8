import { type ItemKey, keyText } from '../json/path.js';
import type { Json } from '../json/value.js';

type Identity = string | undefined;

export interface Pair {
  /** The item's place in a path: its key, or its position when the key does not single it out. */
  segment: ItemKey | number;
  before: Json | undefined;
  after: Json | undefined;
}

export interface Pairing {
  /** The new list's items in order, then the removed ones. */
  pairs: Pair[];
  /** Items that are in both lists changed places. */
  reordered: boolean;
}

/** Pairs by key, or by position with no keys. Items that share a key pair in the order they come. */
export function pairItems(before: readonly Json[], after: readonly Json[], allKeys: readonly string[]): Pairing {
  const keys = keysNeeded(before, after, allKeys);
  const waiting = new Map<Identity, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const id = identity(before[index], keys);
    const indexes = waiting.get(id);
    if (indexes) indexes.push(index);
    else waiting.set(id, [index]);
  }

  const seen = new Set<Identity>();
  const segmentOf = (item: Json | undefined, id: Identity, index: number): ItemKey | number => {
    const repeated = seen.has(id);
    seen.add(id);
    return repeated ? index : (itemKey(item, keys) ?? index);
  };
  let reordered = false;
  let last = -1;
  const pairs = after.map((item, index): Pair => {
    const id = identity(item, keys);
    const partner = waiting.get(id)?.pop();
    if (partner !== undefined) {
      reordered ||= partner < last;
      last = partner;
    }
    return {
      segment: segmentOf(item, id, index),
      before: partner === undefined ? partner : before[partner],
      after: item,
    };
  });
  for (const index of [...waiting.values()].flat().sort((a, b) => a - b)) {
    const item = before[index];
    pairs.push({ segment: segmentOf(item, identity(item, keys), index), before: item, after: undefined });
  }
  return { pairs, reordered };
}

/** The first key alone, unless it repeats, as port 53 does over TCP and UDP. */
function keysNeeded(before: readonly Json[], after: readonly Json[], keys: readonly string[]): readonly string[] {
  if (keys.length < 2) return keys;
  const first = keys.slice(0, 1);
  const unique = (list: readonly Json[]): boolean =>
    new Set(list.map((item) => identity(item, first))).size === list.length;
  return unique(before) && unique(after) ? first : keys;
}

function identity(item: Json | undefined, keys: readonly string[]): Identity {
  return keys.length === 1
    ? keyOrDefault(item, keys[0] ?? '')
    : JSON.stringify(keys.map((key) => keyOrDefault(item, key)));
}

/** A port with no protocol is a TCP port. */
export function keyOrDefault(item: Json | undefined, key: string): string | undefined {
  return keyText(item, key) ?? (key === 'protocol' ? 'TCP' : undefined);
}

function itemKey(item: Json | undefined, keys: readonly string[]): ItemKey | undefined {
  const present = keys.flatMap((key) => {
    const text = keyText(item, key);
    return text === undefined ? [] : [[key, text] as const];
  });
  return present.length === 0 ? undefined : { keys: present };
}
