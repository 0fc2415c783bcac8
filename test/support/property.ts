import fc from 'fast-check';

/** Seeded and quick. For a long hunt: `PROPERTY_RUNS=100000 PROPERTY_SEED=7 npm run test:unit`. */
export const runs = {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300),
};

export function forAll(...args) {
  fc.assert(fc.property(...args), runs);
}
