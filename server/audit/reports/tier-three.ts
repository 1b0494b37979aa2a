import { z } from 'zod';
import { pagesOf } from '../../access/select-runs';
import { runRows } from '../rows';
import { populationOf } from '../search';
import { actionsOf } from '../story/actions';
import { directoryOf, readEvent } from '../story/record';
import type { Report } from './table';

/** Two pages fill the screen, even when some of their actions were never sent. */
const PAGE = 110;

const outlineSchema = z.object({
  runId: z.string(),
  data: z.object({ stepId: z.unknown().optional(), tier: z.unknown().optional() }),
});
const stepOf = ({ runId, data }: z.infer<typeof outlineSchema>): string => `${runId} ${String(data.stepId)}`;

/** Every tier 3 call that was sent, with its approver or its rule. */
export const TIER_THREE: Report = {
  headings: ['Sent (UTC)', 'Action', 'Authority', 'Outcome', 'Agent', 'Requester', 'Team', 'Run'],
  async *rows(caller, filter) {
    const { platform } = caller;
    const { db } = platform;
    for await (const ids of pagesOf(db, await populationOf(caller, { ...filter, tier: '3' }), PAGE)) {
      const rows = await db.event.findMany({
        where: {
          runId: { in: ids },
          type: { in: ['step.proposed', 'step.in_doubt', 'step.reviewed', 'call.sent', 'call.returned'] },
        },
        orderBy: { seq: 'asc' },
        select: { body: true },
      });
      // Most of a run's steps are reads, and reading an event takes longer than fetching it.
      const outlines = rows.map(({ body }) => ({ body, ...outlineSchema.parse(body) }));
      const risky = new Set(outlines.filter(({ data }) => data.tier === 3).map(stepOf));
      const events = outlines.filter((event) => risky.has(stepOf(event))).map(({ body }) => readEvent(body));
      const directory = await directoryOf(platform, events);
      yield (await runRows(db, ids)).flatMap((run) =>
        actionsOf(
          events.filter(({ runId }) => runId === run.id),
          directory,
          new Map(),
        )
          .filter(({ tier, sent }) => tier === 3 && sent)
          .map(({ at, name, authority, outcome, agentName, version }) => [
            ...[at, name, authority, outcome, `${agentName} ${version}`],
            ...[run.requesterName, run.teamName, run.id],
          ]),
      );
    }
  },
};
