import fc from 'fast-check';

export type Dice = ReturnType<typeof seededDice>;

export function seededDice(seed: number) {
  const [stream] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
  const below = (limit: number): number => stream?.next().value % limit;
  return {
    below,
    percent: (chance: number) => below(100) < chance,
    pick: <T>(items: readonly T[]) => items[below(items.length)] as T,
  };
}
