import { recordingAs } from '../../access/command';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { settleSupersession } from '../../knowledge/corpus/supersede';
import { dropItems } from '../../knowledge/memory/item';
import type { Tx } from '../../platform/transaction';
import type { Entry, Journalled } from './entry';
import { again, idIn } from './revocations';

const forget = async (tx: Tx, entry: Entry): Promise<boolean> =>
  (await dropItems(tx, { id: idIn(entry, 'itemId') }, 'erased')) > 0;

async function withdraw(tx: Tx, entry: Entry): Promise<boolean> {
  const where = { key: idIn(entry, 'key'), withdrawnAt: null };
  const document = await tx.db.document.findFirst({ where });
  if (!document) return false;
  const supersedes = entry.data.restore ? [] : undefined;
  const data = { withdrawnAt: entry.at, withdrawnFor: idIn(entry, 'reason'), supersedes };
  await again((db) => db.document.updateMany({ where, data }))(tx, entry);
  await settleSupersession(recordingAs(actorOf(SYSTEM), tx), document.supersedes);
  return true;
}

export const KNOWLEDGE: Record<string, Journalled> = {
  'memory.removed': {
    what: 'Removed memories',
    keep: (_db, { data }) => (data.reason === 'expired' ? null : data),
    apply: forget,
  },
  // The new words were lost, and the old ones were meant to be gone for good.
  'memory.corrected': { what: 'Removed memories', apply: forget },
  'document.withdrawn': { what: 'Withdrawn documents', apply: withdraw },
  'document.erased': {
    what: 'Erased documents',
    apply: again(async (db, entry) => {
      const document = await db.document.findUnique({ where: { key: idIn(entry, 'key') } });
      return db.payload.deleteMany({
        where: { id: { in: document?.payloadId ? [document.payloadId] : [] } },
      });
    }),
  },
};
