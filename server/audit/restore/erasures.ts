import { z } from 'zod';
import { actorOf } from '../../domain/event';
import { ERASED_EVENT } from '../../domain/evidence/bundle';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import type { Prisma } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { dropContent } from '../retention/drop';
import { lockContent } from '../retention/holds';
import { subjectOf, type Entry, type Journalled } from './entry';
import { again, withRow } from './revocations';

/** The restored run may be unfinished, and have content that was gone before the erasure: all of it goes. */
async function eraseAgain(tx: Tx, { stream, runId, data }: Entry): Promise<boolean> {
  await lockContent(tx);
  const actor = actorOf(SYSTEM);
  const run =
    runId && (await tx.db.run.findUnique({ where: { id: runId }, select: { id: true, caseId: true } }));
  if (run) return (await dropContent(tx, [{ ...run, all: true }], 'erased', actor)) > 0;
  const gone = await tx.db.$queryRaw<{ id: string }[]>`
    DELETE FROM "Payload" WHERE id = ANY(${z.array(z.string()).parse(data.payloadIds)}::uuid[]) RETURNING id`;
  if (gone.length === 0) return false;
  const payloadIds = gone.map(({ id }) => id);
  await appendIn(tx, stream, { type: ERASED_EVENT, data: { reason: 'erased', payloadIds } }, actor);
  return true;
}

export const ERASURES: Record<string, Journalled> = {
  // What expired will expire again by itself.
  [ERASED_EVENT]: {
    what: 'Erasures',
    keep: (_db, { data }) => (data.reason === 'expired' ? null : data),
    apply: eraseAgain,
  },
  // Without these, retention would destroy what a court has asked to be kept.
  'hold.placed': {
    what: 'Legal holds placed',
    keep: withRow((db, id) => db.legalHold.findUnique({ where: { id }, omit: { releasedAt: true } })),
    apply: again((db, { data }) =>
      db.legalHold.createMany({ data: data.row as Prisma.LegalHoldCreateManyInput, skipDuplicates: true }),
    ),
  },
  'hold.released': {
    what: 'Legal holds released',
    apply: again((db, entry) =>
      db.legalHold.updateMany({
        where: { id: subjectOf(entry), releasedAt: null },
        data: { releasedAt: entry.at },
      }),
    ),
  },
};
