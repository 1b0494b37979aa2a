import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { caseStream } from '../../domain/event';
import { runHint } from '../../domain/live';
import { storePayload } from '../../evidence/payloads';
import { findRun } from '../read/find';

export const markWrongSchema = z.object({ id: z.uuid(), note: z.string().trim().max(2000).optional() });

export function markWrong(
  caller: Caller,
  { id, note }: z.infer<typeof markWrongSchema>,
): Promise<{ id: string }> {
  return command(caller, 'runs.start', async (tx) => {
    const run = await findRun(caller, id, tx.db);
    if (run.principalId !== caller.principal.id) {
      throw new Refusal('forbidden', 'Only the requester may mark an answer wrong.');
    }
    if (run.status !== 'completed') throw new Refusal('conflict', 'The run has no answer to mark.');
    const { count } = await tx.db.run.updateMany({
      where: { id, markedWrongAt: null },
      data: { markedWrongAt: tx.now },
    });
    if (count === 0) throw new Refusal('conflict', 'The answer is already marked wrong.');
    const scope = {
      retention: 'content' as const,
      caseId: run.caseId,
      runId: id,
      subjects: [run.principalId],
    };
    const served = run.state.steps.flatMap(({ phase, capabilityId, agentId }) =>
      phase.is === 'completed' ? { capabilityId, agentId } : [],
    );
    const event = await tx.record(caseStream(run.caseId), {
      type: 'run.marked_wrong',
      runId: id,
      data: { served },
      payloads: note ? { note: await storePayload(tx, note, scope) } : {},
    });
    tx.hint('run_changed', runHint(run));
    return { result: { id }, event };
  });
}
