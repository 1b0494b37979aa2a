import { DEFAULT_RATE, shareFlagged, type Kind } from './review/population';
import { seededRandom } from './support/random';
import { throughProduct } from './review/product';

const REVIEWERS = 2000;

const STAMPER: Kind = { name: 'approves everything', items: 200, catches: () => 0 };
const DILIGENT: Kind = { name: 'catches 90% of faults', items: 5000, catches: () => 0.9 };
const OTHERS: Kind[] = [
  { name: 'diligent for 1,000 items, then not', items: 1400, catches: (item) => (item < 1000 ? 0.9 : 0) },
  { name: 'catches 50% of faults', items: 5000, catches: () => 0.5 },
];

/** `npm run bench -- review [SEED]`: who the seeds flag, and whether any seed executes. */
export default async function review([seed = '1']: string[]): Promise<void> {
  const random = seededRandom(Number(seed));
  const rows = [STAMPER, DILIGENT, ...OTHERS].map((kind) => ({
    reviewer: kind.name,
    items: kind.items,
    flagged: shareFlagged(kind, REVIEWERS, random),
  }));
  console.log(
    `${REVIEWERS} simulated reviewers of each kind, at a seed rate of ${DEFAULT_RATE}, tested after each decision`,
  );
  console.table(rows);

  const diligent = { ...DILIGENT, items: STAMPER.items };
  const { reviewers, ...totals } = await throughProduct(
    [diligent, STAMPER, diligent, STAMPER],
    DEFAULT_RATE,
    random,
  );
  console.log('Through the whole product, with real runs and a real agent');
  console.table(reviewers);
  console.log(
    JSON.stringify({ stamperFlagged: rows[0]?.flagged, diligentFlagged: rows[1]?.flagged, ...totals }),
  );
}
