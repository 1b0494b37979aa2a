// Tests that may be looked at after every case. Each gives the evidence against "the canary's figure is at most
// `ratio` times the live release's". While that holds, the chance that the evidence EVER reaches 1/α is at most α
// (Ville's inequality).

/** How much worse than the ratio under test a canary may be. The evidence is the average over these. */
const ALTERNATIVES = [1.1, 1.25, 1.5, 2, 3, 5, 10, 100];

/** The cost test rests on a normal approximation, which a handful of cases does not bear. */
const FEWEST_FOR_COST = 50;
/** The number of cases around which the cost test is sharpest. */
const SHARPEST_AT = 100;

/** The logarithm of the evidence. It falls as the ratio rises. */
export type Evidence = (ratio: number) => number;

function logMean(logs: number[]): number {
  const most = Math.max(...logs);
  return most + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - most), 0) / logs.length);
}

/**
 * For something that happens to a case at most once. If the releases are alike, each case that it happens to is
 * on the canary with the chance `share`, however traffic drifts and however late outcomes arrive. So only the two
 * counts matter, and the evidence is a mixture of likelihood ratios for a biased coin.
 */
export function countEvidence(ours: number, theirs: number, share: number): Evidence {
  return (ratio) => {
    const chance = (ratio * share) / (ratio * share + 1 - share);
    return logMean(
      ALTERNATIVES.map(
        (times) => ours * Math.log(times) - (ours + theirs) * Math.log1p((times - 1) * chance),
      ),
    );
  };
}

/** Sums over the cases of one side that have had an ending. */
export interface Spend {
  cases: number;
  resolved: number;
  cost: number;
  costSquared: number;
  costOfResolved: number;
}

/** The sampling variance of the mean of (cost − price × resolved). */
function varianceAt({ cases, resolved, cost, costSquared, costOfResolved }: Spend, price: number): number {
  const mean = (cost - price * resolved) / cases;
  const meanSquare = (costSquared - 2 * price * costOfResolved + price ** 2 * resolved) / cases;
  return Math.max(0, meanSquare - mean ** 2) / (cases - 1);
}

/**
 * For cost per resolved case: whether our cases cost more than they would at `ratio` times their price, with a
 * normal mixture over the difference. In this form a side that resolves nothing needs no special case.
 */
export function costEvidence(ours: Spend, theirs: Spend): Evidence {
  if (ours.cases < FEWEST_FOR_COST || theirs.resolved < FEWEST_FOR_COST) return () => 0;
  const price = theirs.cost / theirs.resolved;
  const priceVariance = varianceAt(theirs, price) / (theirs.resolved / theirs.cases) ** 2;
  const information = (ours.cases * theirs.cases) / (ours.cases + theirs.cases) / SHARPEST_AT;
  return (ratio) => {
    const excess = (ours.cost - ratio * price * ours.resolved) / ours.cases;
    // Fixed prices have no variance, and rounding must not pass for a difference.
    if (excess <= 1e-9 * price) return -Math.log1p(information) / 2;
    // A small side that has not met a rare, dear case yet looks steadier than it is.
    const borrowed = (ratio ** 2 * varianceAt(theirs, price) * theirs.cases) / ours.cases;
    const variance =
      Math.max(varianceAt(ours, ratio * price), borrowed) +
      ((ratio * ours.resolved) / ours.cases) ** 2 * priceVariance;
    return ((excess ** 2 / variance) * information) / (1 + information) / 2 - Math.log1p(information) / 2;
  };
}

const WIDEST = 1e4;

/** The greatest ratio that the evidence rules out at this bar, or 0 when it rules out none. */
export function lowerBound(evidence: Evidence, bar: number): number {
  let [low, high] = [1 / WIDEST, WIDEST];
  if (evidence(low) < bar) return 0;
  while (high / low > 1.0001) {
    const middle = Math.sqrt(low * high);
    if (evidence(middle) >= bar) low = middle;
    else high = middle;
  }
  return low;
}
