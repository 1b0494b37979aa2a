import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { accessStream } from '../../access/records';
import { Refusal, notFound } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { storePayload } from '../../evidence/payloads';
import { MEMORY_SCOPE, dropItems, lockItems, memoryStream, memoryTextSchema, wordsOf } from './item';
import { mayChange, mayRead, visibleItems } from './view';

export const correctionSchema = z.strictObject({ id: z.uuid(), text: memoryTextSchema });

/** The earlier words are gone for good. The item keeps its origin, its expiry and the runs that read it. */
export function correctItem(
  caller: Caller,
  { id, text }: z.infer<typeof correctionSchema>,
): Promise<{ id: string }> {
  return command(caller, 'self.manage', async (tx) => {
    await lockItems(tx);
    const item = await tx.db.memoryItem.findFirst({
      where: { AND: [{ id }, visibleItems(caller)] },
      include: { payload: true },
    });
    if (!item) throw notFound('item');
    if (!mayChange(caller, item.subjectKey) || !mayRead(caller, item.subjectKey))
      throw new Refusal(
        'forbidden',
        'Only its subject, or an admin with leave to read content, may correct an item.',
      );
    const payload = await storePayload(tx, { ...wordsOf(tx.platform, item), text }, MEMORY_SCOPE);
    await tx.db.memoryItem.update({ where: { id }, data: { payloadId: payload.id, correctedAt: tx.now } });
    await tx.db.payload.delete({ where: { id: item.payloadId } });
    return {
      result: { id },
      event: await tx.record(memoryStream(id), { type: 'memory.corrected', data: { itemId: id } }),
    };
  });
}

/** Deletes one item, or all of a subject's. */
export function deleteItems(
  caller: Caller,
  which: { id: string } | { subjectKey: string },
): Promise<{ deleted: number }> {
  return command(caller, 'self.manage', async (tx) => {
    const where = { AND: [which, visibleItems(caller)] };
    const first = await tx.db.memoryItem.findFirst({ where });
    if (!first) throw notFound('item');
    if (!mayChange(caller, first.subjectKey))
      throw new Refusal('forbidden', 'Only its subject or an admin may delete an item.');
    const result = { deleted: await dropItems(tx, where, 'deleted', actorOf(caller.principal)) };
    return {
      result,
      event: await tx.record(accessStream(caller.principal.id), { type: 'memory.deleted', data: result }),
    };
  });
}
