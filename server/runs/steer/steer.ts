import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { actorOf, caseStream } from '../../domain/event';
import type { Principal } from '../../domain/principal';
import { can } from '../../domain/roles';
import { lockRun, wakeRun } from '../../platform/run-inbox';
import { findRun } from '../read/find';

export function maySteer(principal: Principal, run: { principalId: string }): boolean {
  return run.principalId === principal.id || can(principal, 'runs.cancel_any');
}

/** Asks a run to cancel, pause or resume. Asking for what is already so changes nothing. */
export function steerRun(
  caller: Caller,
  id: string,
  type: 'cancel' | 'pause' | 'resume',
): Promise<{ id: string }> {
  const { principal } = caller;
  return command(caller, 'runs.read', async (tx) => {
    await lockRun(tx, id);
    const run = await findRun(caller, id, tx.db);
    if (!maySteer(principal, run))
      throw new Refusal('forbidden', `Only the requester or an operator may ${type} a run.`);
    if (run.endedAt) throw new Refusal('conflict', 'The run has already ended.');
    const pausedBy = run.state.pausedBy ?? principal.id;
    if (type === 'resume' && pausedBy !== principal.id && !can(principal, 'runs.cancel_any')) {
      throw new Refusal('forbidden', 'An operator paused this run, so only an operator may resume it.');
    }
    const event = await tx.record(caseStream(run.caseId), { type: `run.${type}_asked`, runId: id });
    await wakeRun(tx, id, { type, actor: actorOf(principal), cause: event });
    if (type === 'cancel') {
      // The tool calls that its agents proposed outlive their steps, but not the wish to stop.
      const where = { caseId: run.caseId, parentId: id, origin: 'tool', endedAt: null };
      for (const child of await tx.db.run.findMany({ where, select: { id: true } }))
        await wakeRun(tx, child.id, { type, actor: actorOf(principal), cause: event });
    }
    return { result: { id }, event };
  });
}
