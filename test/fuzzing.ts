/** fast-check options: seeded and short, unless `npm run fuzz` asks for more runs or another seed. */
export function fuzzing(runs: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 20_260_101), numRuns: runs * Number(process.env.FUZZ_SCALE ?? 1) };
}
