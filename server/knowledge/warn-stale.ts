import { DAY_MS } from '../domain/durations';
import { dayOf } from '../domain/knowledge';
import { notify } from '../notices/notify';
import type { Platform } from '../platform/platform';
import { lockName, transaction } from '../platform/transaction';
import { currentRelease } from '../policy/configuration';
import { snapshotNamed, staleFrom } from './snapshots';

const WARNING_MS = 3 * DAY_MS;
const PATH = '/knowledge?tab=snapshots';

/** Searches fail once the snapshot that is served goes stale, so admins hear of it beforehand, and again then. */
export async function warnOfStaleSnapshot(platform: Platform, now = Date.now()): Promise<void> {
  const snapshot = await snapshotNamed(platform, await currentRelease(platform));
  if (!snapshot) return;
  const until = staleFrom(snapshot.body);
  if (now < until - WARNING_MS) return;
  const text =
    now < until
      ? `The knowledge snapshot ${snapshot.key} goes stale on ${dayOf(until)}, and searches will then be refused.`
      : `The knowledge snapshot ${snapshot.key} is stale, so searches are being refused.`;
  await transaction(platform, async (tx) => {
    await lockName(tx, PATH);
    const admins = await tx.db.principal.findMany({
      where: { kind: 'person', disabledAt: null, roles: { has: 'admin' } },
    });
    const ids = admins.map(({ id }) => id);
    const told = await tx.db.notice.findFirst({ where: { recipientId: { in: ids }, text } });
    if (!told) await notify(tx, ids, { kind: 'document', text, path: PATH });
  });
}
