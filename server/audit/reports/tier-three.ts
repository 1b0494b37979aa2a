import { pagesOf } from '../../access/select-runs';
import { groupBy } from '../../domain/group-by';
import type { Platform } from '../../platform/platform';
import { populationOf } from '../search';
import { actionsOf } from '../story/actions';
import { directoryOf, readEvent, type Recorded } from '../story/record';
import type { Report } from './table';

/** One page fills the screen, even when some of its actions were never sent. */
const PAGE = 110;

const TYPES = ['step.proposed', 'step.in_doubt', 'step.reviewed', 'call.sent', 'call.returned'];

/** The events of these runs' tier 3 steps. Most steps are reads, which are left in the database. */
async function riskyEvents({ pool }: Platform, runIds: string[]): Promise<Recorded[]> {
  const { rows } = await pool.query<{ body: unknown }>(
    `SELECT body FROM (
       SELECT body, seq, bool_or(data->>'tier' = '3') OVER (PARTITION BY "runId", data->>'stepId') AS risky
       FROM unnest($1::uuid[]) AS run,
         LATERAL (SELECT "runId", seq, body, body->'data' AS data FROM "Event" WHERE "runId" = run AND type = ANY($2) OFFSET 0) e
     ) marked WHERE risky ORDER BY seq`,
    [runIds, TYPES],
  );
  return rows.map(({ body }) => readEvent(body));
}

/** Every tier 3 call that was sent, with its approver or its rule. The newest run comes first. */
export const TIER_THREE: Report = {
  headings: [
    'Run started (UTC)',
    'Action',
    'Sent (UTC)',
    'Authority',
    'Outcome',
    'Agent',
    'Requester',
    'Team',
    'Run',
  ],
  async *rows(caller, filter) {
    const { platform } = caller;
    const { db } = platform;
    for await (const ids of pagesOf(db, await populationOf(caller, { ...filter, tier: '3' }), PAGE)) {
      const [runs, events] = await Promise.all([
        db.run.findMany({
          where: { id: { in: ids } },
          select: {
            id: true,
            createdAt: true,
            principal: { select: { name: true } },
            team: { select: { name: true } },
          },
          orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
        }),
        riskyEvents(platform, ids),
      ]);
      const directory = await directoryOf(platform, events);
      const eventsOf = groupBy(events, ({ runId }) => runId ?? undefined);
      yield runs.flatMap((run) =>
        actionsOf(eventsOf.get(run.id) ?? [], directory, new Map())
          .filter(({ tier, sent }) => tier === 3 && sent)
          .map(({ at, name, authority, outcome, agentName, version }) => [
            ...[run.createdAt.toISOString(), name, at, authority, outcome, `${agentName} ${version}`],
            ...[run.principal.name, run.team.name, run.id],
          ]),
      );
    }
  },
};
