/** The z-score for a 95% interval. */
const Z = 1.96;

/** How many chats could have had a problem, and how many did. */
export interface Rate {
  readonly chats: number;
  readonly affected: number;
  /** Wilson's 95% interval for their share. */
  readonly low: number;
  readonly high: number;
}

/** For each chat that could have had a problem, whether it did, oldest first. */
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

/** Returns the probability that chance alone puts the rate of `lower` this far below `higher`. */
export function chanceOfGap(higher: Trials, lower: Trials): number {
  const weight = independenceOf([higher, lower]);
  // The counts are rounded in the direction that weakens the claim.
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

/** Returns the weight of each chat, which is less than one trial if affected chats come in runs. */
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

/**
 * Fisher's one-sided exact test: the probability that the first row has at least this many hits.
 */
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
