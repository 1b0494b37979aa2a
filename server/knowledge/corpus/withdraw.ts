import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { documentPath, withdrawalReasonSchema } from '../../domain/knowledge';
import { notify, retractNotices } from '../../notices/notify';
import { byKey } from './change';
import { sourceEffectsSchema, sourceEffects } from './effects';
import { demandManaged, documentStream, findDocument, lockCorpus, mayWithdraw } from './find';
import { settleSupersession } from './supersede';

export const withdrawalSchema = z.strictObject({
  ...byKey.shape,
  reason: withdrawalReasonSchema,
  /** Puts the documents that it superseded back in force. */
  restore: z.boolean().default(false),
});

/** No search that begins after this returns it, as of any day or from any snapshot. Answers with what it affected. */
export async function withdrawSource(
  caller: Caller,
  { id: key, reason, restore }: z.infer<typeof withdrawalSchema>,
): Promise<z.infer<typeof sourceEffectsSchema>> {
  const { principal } = caller;
  await command(caller, 'knowledge.withdraw', async (tx) => {
    await lockCorpus(tx);
    const document = await findDocument(tx.db, key);
    if (!mayWithdraw(principal, document)) demandManaged(principal, document);
    if (document.withdrawnAt) throw new Refusal('conflict', 'The document has already been withdrawn.');
    await tx.db.document.update({
      where: { key },
      data: { withdrawnAt: tx.now, withdrawnFor: reason, supersedes: restore ? [] : undefined },
    });
    const event = await tx.record(documentStream(key), {
      type: 'document.withdrawn',
      data: { key, reason, restore },
    });
    await settleSupersession(tx, document.supersedes);
    const path = documentPath(key);
    await retractNotices(tx, path);
    if (document.ownerId !== principal.id)
      await notify(tx, [document.ownerId], {
        kind: 'document',
        text: `Your document ${key} was withdrawn.`,
        path,
      });
    return { result: null, event };
  });
  return sourceEffects(caller, key);
}

/** Removes a withdrawn document's text, title and index. Its id and dates stay, because evidence cites them. */
export function eraseDocument(caller: Caller, key: string): Promise<{ id: string }> {
  return command(caller, 'evidence.govern', async (tx) => {
    await lockCorpus(tx);
    const { withdrawnAt, payloadId } = await findDocument(tx.db, key);
    if (!withdrawnAt) throw new Refusal('conflict', 'Withdraw the document first.');
    if (!payloadId) throw new Refusal('conflict', 'Its text has already been erased.');
    await tx.db.payload.delete({ where: { id: payloadId } });
    return {
      result: { id: key },
      event: await tx.record(documentStream(key), { type: 'document.erased', data: { key } }),
    };
  });
}
