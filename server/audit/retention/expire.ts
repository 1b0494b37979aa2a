import { actorOf } from '../../domain/event';
import type { Retention } from '../../domain/evidence/retention';
import { SYSTEM } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { transaction, type Tx } from '../../platform/transaction';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { GRACE_MS, indexRuns } from '../index-runs';
import { dropContent } from './drop';
import { heldCases, lockContent } from './holds';

const PAGE = 200;
const DAY_MS = 86_400_000;
const HELD_RECHECK_MS = 3600_000;

interface Due {
  id: string;
  caseId: string;
  endedAt: Date;
  /** Something in its case is unfinished, and may yet need the content. */
  busy: boolean;
  /** It called or proposed a tier 2 or 3 action. */
  acted: boolean;
}

async function expirePage(tx: Tx, useCaseKey: string, retention: Retention, now: number): Promise<boolean> {
  const { db } = tx;
  const cutOff = ({ days }: { days: number }): Date =>
    new Date(now - (retention.digestsOnly ? 0 : days * DAY_MS));
  const [contentBy, actionBy] = [cutOff(retention.content), cutOff(retention.action)];
  await lockContent(tx);
  const due = await db.$queryRaw<Due[]>`
    SELECT r.id, r."caseId", r."endedAt",
      EXISTS (SELECT FROM "RunTag" WHERE "runId" = r.id AND tag LIKE 'tier:%') AS acted,
      EXISTS (SELECT FROM "Run" WHERE "caseId" = r."caseId" AND "endedAt" IS NULL)
        OR EXISTS (SELECT FROM "Review" WHERE "caseId" = r."caseId" AND "closedAt" IS NULL) AS busy
    FROM (
      SELECT "runId" FROM "Expiry"
      WHERE "useCaseKey" = ${useCaseKey} AND "notBefore" <= ${new Date(now)}
        AND (next = 'content' AND "endedAt" <= ${contentBy} OR next = 'action' AND "endedAt" <= ${actionBy})
      LIMIT ${PAGE}
    ) x JOIN "Run" r ON r.id = x."runId"`;
  if (due.length === 0) return false;

  const held = await heldCases(
    db,
    due.map(({ caseId }) => caseId),
  );
  const among = (runs: Due[]): { runId: { in: string[] } } => ({ runId: { in: runs.map(({ id }) => id) } });
  const postpone = (runs: Due[], ms: number): Promise<unknown> =>
    db.expiry.updateMany({ where: among(runs), data: { notBefore: new Date(now + ms) } });
  await postpone(
    due.filter(({ busy }) => busy),
    GRACE_MS,
  );
  await postpone(
    due.filter(({ caseId }) => held.has(caseId)),
    HELD_RECHECK_MS,
  );

  const free = due.filter(({ busy, caseId }) => !busy && !held.has(caseId));
  await db.expiry.updateMany({ where: among(free), data: { next: 'action' } });
  // The review of a referral or of a read is no action's evidence, and so is not kept as long.
  const doomed = free.map((run) => ({ ...run, all: !run.acted || run.endedAt <= actionBy }));
  await dropContent(tx, doomed, 'expired', actorOf(SYSTEM));
  return due.length === PAGE;
}

/**
 * Drops content whose time is up, by each use case's current retention. It stops after `pages` for each
 * use case, and says whether more is due.
 */
export async function expireContent(
  platform: Platform,
  now = Date.now(),
  pages = Infinity,
): Promise<boolean> {
  await indexRuns(platform);
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  let behind = false;
  for (const [key, { body }] of useCases) {
    let more = true;
    for (let page = 0; more && page < pages; page += 1)
      more = await transaction(platform, (tx) => expirePage(tx, key, body.retention, now));
    behind ||= more;
  }
  return behind;
}
