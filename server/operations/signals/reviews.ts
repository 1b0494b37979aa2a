import { HOUR_MS } from '../../domain/durations';
import type { EventBody } from '../../domain/event';
import type { Fact } from '../../insights/rollups';
import type { Db } from '../../platform/database';
import type { REVIEWS } from './rollups';

/** An item that was held for longer was left open on a screen, and says nothing of how long the work takes. */
const LONGEST_REVIEW_MS = 2 * HOUR_MS;

interface Item {
  id: string;
  useCaseKey: string;
  queueKey: string;
  priority: string;
  seed: boolean;
}

const idOf = ({ stream }: EventBody): string => stream.slice('review:'.length);

function measuresOf({ type, data }: EventBody, { seed }: Item): Partial<Fact<typeof REVIEWS>> {
  if (type === 'review.opened') return { opened: Number(!seed) };
  if (type === 'review.decided') return { decided: 1 };
  const { tookMs } = data;
  if (typeof tookMs !== 'number' || tookMs > LONGEST_REVIEW_MS) return { votes: 1 };
  return { votes: 1, timedVotes: 1, tookMs, tookSquares: Math.round((tookMs / 1000) ** 2) };
}

/** The events of an open item name no run, so its use case is looked up. A seed counts for the item that it covers. */
export async function reviewFacts(db: Db, events: EventBody[]): Promise<Fact<typeof REVIEWS>[]> {
  if (events.length === 0) return [];
  const rows = await db.$queryRaw<Item[]>`
    SELECT r.id, run."useCaseKey", r."queueKey", r.priority, r."coversId" IS NOT NULL AS seed
    FROM "Review" r JOIN "Run" run ON run.id = coalesce(
      r."runId",
      (SELECT "runId" FROM "Wait" WHERE "reviewId" = coalesce(r."coversId", r.id)),
      (SELECT id FROM "Run" WHERE "referralId" = r.id))
    WHERE r.id = ANY(${[...new Set(events.map(idOf))]}::uuid[])`;
  const items = new Map(rows.map((row) => [row.id, row]));
  return events.flatMap((event) => {
    const item = items.get(idOf(event));
    if (!item) return [];
    const { useCaseKey, queueKey, priority } = item;
    return { at: Date.parse(event.at), useCaseKey, queueKey, priority, ...measuresOf(event, item) };
  });
}
