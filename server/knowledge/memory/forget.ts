import type { Caller } from '../../access/caller';
import { actorOf } from '../../domain/event';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import { dropItems, resolveSubject, wordsOf } from './item';

const PAGE = 500;

export async function expireMemory(platform: Platform, now = Date.now()): Promise<void> {
  for (;;) {
    const due = await platform.db.memoryItem.findMany({
      where: { expiresAt: { lte: new Date(now) } },
      select: { id: true },
      take: PAGE,
    });
    if (due.length === 0) return;
    await transaction(platform, (tx) => dropItems(tx, { id: { in: due.map(({ id }) => id) } }, 'expired'));
  }
}

/** The ids of the items that are about a subject or name them, whichever case they came from. */
export async function memoryNaming(platform: Platform, subject: string, mention: RegExp): Promise<string[]> {
  const { key } = await resolveSubject(platform, subject);
  const found: string[] = [];
  for (let after: string | undefined, more = true; more;) {
    const rows = await platform.db.memoryItem.findMany({
      where: { id: after ? { gt: after } : undefined },
      include: { payload: true },
      orderBy: { id: 'asc' },
      take: PAGE,
    });
    for (const row of rows)
      if (row.subjectKey === key || mention.test(Object.values(wordsOf(platform, row)).join('\n')))
        found.push(row.id);
    after = rows.at(-1)?.id;
    more = rows.length === PAGE;
  }
  return found;
}

/** Memory's part of an erasure, whose permission has been checked. Answers with the number of items. */
export function eraseMemory(
  { platform, principal }: Caller,
  { caseIds, itemIds, dryRun }: { caseIds: string[]; itemIds: string[]; dryRun: boolean },
): Promise<number> {
  const where = { OR: [{ caseId: { in: caseIds } }, { id: { in: itemIds } }] };
  return dryRun
    ? platform.db.memoryItem.count({ where })
    : transaction(platform, (tx) => dropItems(tx, where, 'erased', actorOf(principal)));
}
