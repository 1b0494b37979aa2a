import type { RunContext } from '../../calls/context';
import { runHint } from '../../domain/live';

/**
 * Shows a run as planning, for the seconds that a model takes. Only the row's status changes: no state or
 * version does, so the driver's next commit replaces it, and a run that plans at once never pays for the write.
 */
export async function announcePlanning({ platform, runId, dry }: RunContext): Promise<void> {
  if (dry) return;
  const runs = await platform.db.run.updateManyAndReturn({
    where: { id: runId, status: 'queued' },
    data: { status: 'planning' },
    select: { id: true, teamId: true, principalId: true },
  });
  for (const owners of runs) platform.bus.publish('run_changed', runHint(owners));
}
