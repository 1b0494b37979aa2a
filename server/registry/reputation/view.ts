import type { Platform } from '../../platform/platform';
import { view } from '../../platform/view';
import { NEWCOMER, dayOf, reputationOf, trackRecordSchema, type Reputation } from './score';

interface Reputations {
  day: number;
  revision: bigint;
  byCapability: Map<string, Reputation>;
}

const PAGE = 1000;

const reputations = view<Reputations>('reputation', async ({ db }, previous) => {
  const day = dayOf(Date.now());
  // Scores age, so a new day starts afresh.
  const known = previous?.day === day ? previous : { day, revision: 0n, byCapability: new Map() };
  for (let more = true; more;) {
    const rows = await db.reputation.findMany({
      where: { revision: { gt: known.revision } },
      orderBy: { revision: 'asc' },
      take: PAGE,
    });
    for (const { capabilityId, record, revision } of rows.filter((row) => row.revision > known.revision)) {
      known.byCapability.set(capabilityId, reputationOf(trackRecordSchema.parse(record), day));
      known.revision = revision;
    }
    more = rows.length === PAGE;
  }
  return known;
});

/** Looks reputations up by capability id, in memory. */
export async function reputationView(platform: Platform): Promise<(capabilityId: string) => Reputation> {
  const { byCapability } = await reputations(platform);
  return (capabilityId) => byCapability.get(capabilityId) ?? NEWCOMER;
}
