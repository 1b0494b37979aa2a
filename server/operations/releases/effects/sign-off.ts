import { z } from 'zod';
import type { Caller } from '../../../access/caller';
import { command, type Recorded } from '../../../access/command';
import { Refusal, notFound } from '../../../domain/errors';
import { caseStream } from '../../../domain/event';
import { findingSchema } from '../../../domain/release';
import { noteSchema } from '../../../domain/review';
import { storePayload } from '../../../evidence/payloads';

export const signOffSchema = z.strictObject({
  ids: z.array(z.uuid()).min(1).max(200),
  finding: findingSchema,
  note: noteSchema.optional(),
});

/** All or none. Each goes into the evidence of its run, and its note is content of that run's case. */
export function signOff(
  caller: Caller,
  { ids, finding, note }: z.infer<typeof signOffSchema>,
): Promise<{ count: number }> {
  return command(caller, 'releases.manage', async (tx) => {
    const { db, now } = tx;
    const effects = await db.effect.updateManyAndReturn({
      where: { id: { in: ids }, signedAt: null },
      data: { finding, signedAt: now, signedById: caller.principal.id },
    });
    const wanted = new Set(ids).size;
    if (effects.length < wanted)
      throw (await db.effect.count({ where: { id: { in: ids } } })) < wanted
        ? notFound('effect')
        : new Refusal('conflict', 'Someone has signed one of these off already.');
    const runs = await db.run.findMany({
      where: { id: { in: effects.map(({ runId }) => runId) } },
      select: { id: true, caseId: true, principalId: true, releaseId: true },
      // Streams are locked in one order, whoever signs.
      orderBy: { caseId: 'asc' },
    });
    let event: Recorded | undefined;
    for (const { id: runId, caseId, principalId, releaseId } of runs)
      for (const { id, callKey: key, capabilityId, rollbackId } of effects.filter(
        (one) => one.runId === runId,
      )) {
        const ref =
          note &&
          (await storePayload(tx, note, { retention: 'action', caseId, runId, subjects: [principalId] }));
        if (ref) await db.effect.update({ where: { id }, data: { noteId: ref.id } });
        event = await tx.record(caseStream(caseId), {
          type: 'effect.signed_off',
          runId,
          release: releaseId,
          data: { key, capabilityId, rollbackId, outcome: finding },
          payloads: ref ? { note: ref } : {},
        });
      }
    if (!event) throw notFound('effect');
    tx.hint('policy');
    return { result: { count: effects.length }, event };
  });
}
