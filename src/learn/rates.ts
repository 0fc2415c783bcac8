/** For a 95% interval. */
const Z = 1.96;

/** Of the chats that had the chance, how many had the problem. */
export interface Rate {
  readonly chats: number;
  readonly affected: number;
  /** Wilson's 95% interval for their share. */
  readonly low: number;
  readonly high: number;
}

/** Whether each chat that had the chance had the problem, oldest first. */
export type Trials = readonly boolean[];

const countIn = (trials: Trials): number => trials.filter(Boolean).length;

export function rateOf(trials: Trials): Rate {
  const [chats, affected] = [trials.length, countIn(trials)];
  return { chats, affected, ...intervalOf(affected, chats) };
}

/** Wilson's 95% interval for a share. */
export function intervalOf(hits: number, trials: number): Pick<Rate, 'low' | 'high'> {
  if (trials === 0) return { low: 0, high: 1 };
  const centre = (hits + Z ** 2 / 2) / (trials + Z ** 2);
  const margin =
    (Z * Math.sqrt((hits * (trials - hits)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

/** How likely chance alone is to make the rate of `lower` as far below that of `higher` as it is. */
export function chanceOfGap(higher: Trials, lower: Trials): number {
  const weight = independenceOf([higher, lower]);
  // Rounded against the claim.
  const [hits, misses] = [
    Math.floor(countIn(higher) * weight),
    Math.ceil((higher.length - countIn(higher)) * weight),
  ];
  const [lowerHits, lowerMisses] = [
    Math.ceil(countIn(lower) * weight),
    Math.floor((lower.length - countIn(lower)) * weight),
  ];
  return fisherTest(hits, misses, lowerHits, lowerMisses);
}

/** Where chats with the problem come in runs, each chat counts for less than one trial. */
function independenceOf(periods: readonly Trials[]): number {
  let [together, spread] = [0, 0];
  for (const trials of periods) {
    const mean = countIn(trials) / trials.length;
    const deviations = trials.map((it) => Number(it) - mean);
    for (const [at, it] of deviations.entries()) {
      together += it * (deviations[at + 1] ?? 0);
      spread += it * it;
    }
  }
  const correlation = Math.max(0, together / spread || 0);
  return (1 - correlation) / (1 + correlation);
}

/** Fisher's exact test, on one side: the first row has this many hits or more. */
function fisherTest(hits: number, misses: number, otherHits: number, otherMisses: number): number {
  const [row, allHits, total] = [
    hits + misses,
    hits + otherHits,
    hits + misses + otherHits + otherMisses,
  ];
  const logFactorials = [0];
  for (let n = 1; n <= total; n++) logFactorials.push((logFactorials[n - 1] ?? 0) + Math.log(n));
  const logChoose = (n: number, k: number): number =>
    (logFactorials[n] ?? 0) - (logFactorials[k] ?? 0) - (logFactorials[n - k] ?? 0);
  let chance = 0;
  for (let k = hits; k <= Math.min(row, allHits); k++)
    chance += Math.exp(
      logChoose(allHits, k) + logChoose(total - allHits, row - k) - logChoose(total, row),
    );
  return chance;
}
