import type { Caller } from '../access/caller';
import { command } from '../access/command';
import { Refusal } from '../domain/errors';
import { actorOf, caseStream } from '../domain/event';
import type { Principal } from '../domain/principal';
import { can } from '../domain/roles';
import { lockRun, wakeRun } from '../platform/run-inbox';
import { findRun } from './find';

export function mayCancel(principal: Principal, run: { principalId: string }): boolean {
  return run.principalId === principal.id || can(principal, 'runs.cancel_any');
}

export function cancelRun(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'runs.read', async (tx) => {
    await lockRun(tx, id);
    const run = await findRun(caller, id, tx.db);
    if (!mayCancel(caller.principal, run)) {
      throw new Refusal('forbidden', 'Only the requester or an operator may cancel a run.');
    }
    if (run.endedAt) throw new Refusal('conflict', 'The run has already ended.');
    const event = await tx.record(caseStream(run.caseId), { type: 'run.cancel_asked', runId: id });
    await wakeRun(tx, id, { type: 'cancel', actor: actorOf(caller.principal), cause: event });
    return { result: { id }, event };
  });
}
