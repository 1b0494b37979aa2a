import { DAY_MS, HOUR_MS } from '../../domain/durations';
import { actorOf } from '../../domain/event';
import type { Retention } from '../../domain/evidence/retention';
import { SYSTEM } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { transaction, type Tx } from '../../platform/transaction';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { indexRuns } from '../index-runs';
import { spareAnswers } from './answers';
import { dropContent } from './drop';
import { heldCases, lockContent } from './holds';
import { retireRuns } from './retire';

const PAGE = 200;
const BUSY_RECHECK_MS = 60_000;
const HELD_RECHECK_MS = HOUR_MS;

interface Due {
  id: string;
  caseId: string;
  endedAt: Date;
  next: string;
  /** Something in its case is unfinished, and may yet need the content. */
  busy: boolean;
  /** It called or proposed a tier 2 or 3 action. */
  acted: boolean;
}

/** The latest end of a run that has had its time for a class of content. */
export function cutOffOf(retention: Retention, kept: 'content' | 'action', now: number): Date {
  return new Date(now - (retention.digestsOnly ? 0 : retention[kept].days * DAY_MS));
}

async function expirePage(tx: Tx, useCaseKey: string, retention: Retention, now: number): Promise<boolean> {
  const { db } = tx;
  const [contentBy, actionBy] = [cutOffOf(retention, 'content', now), cutOffOf(retention, 'action', now)];
  const { days } = retention.events;
  const eventsBy = new Date(days ? now - days * DAY_MS : 0);
  await lockContent(tx);
  const due = await db.$queryRaw<Due[]>`
    SELECT r.id, r."caseId", r."endedAt", x.next,
      EXISTS (SELECT FROM "RunTag" WHERE "runId" = r.id AND tag LIKE 'tier:%') AS acted,
      EXISTS (SELECT FROM "Run" WHERE "caseId" = r."caseId" AND "endedAt" IS NULL)
        OR EXISTS (SELECT FROM "Review" WHERE "caseId" = r."caseId" AND "closedAt" IS NULL) AS busy
    FROM (
      SELECT "runId", next FROM "Expiry"
      WHERE "useCaseKey" = ${useCaseKey} AND "notBefore" <= ${new Date(now)}
        AND (next = 'content' AND "endedAt" <= ${contentBy} OR next = 'action' AND "endedAt" <= ${actionBy}
          OR next = 'answer' OR next = 'events' AND "endedAt" <= ${eventsBy})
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
    BUSY_RECHECK_MS,
  );
  await postpone(
    due.filter(({ caseId }) => held.has(caseId)),
    HELD_RECHECK_MS,
  );

  const free = due.filter(({ busy, caseId }) => !busy && !held.has(caseId));
  const spent = free.filter(({ next }) => next === 'events');
  await retireRuns(
    tx,
    spent.map(({ id }) => id),
    useCaseKey,
    days ?? 0,
  );

  // The review of a referral or of a read is no action's evidence, and so is not kept as long.
  const doomed = free
    .filter(({ next }) => next !== 'events')
    .map((run) => ({ ...run, all: !run.acted || run.next === 'answer' || run.endedAt <= actionBy }));
  await db.expiry.updateMany({ where: among(doomed.filter(({ all }) => !all)), data: { next: 'action' } });
  await db.expiry.updateMany({ where: among(doomed.filter(({ all }) => all)), data: { next: 'events' } });
  const fresh = retention.digestsOnly ? doomed.filter(({ next }) => next === 'content') : [];
  const spared = await spareAnswers(
    tx,
    fresh.map(({ id }) => id),
    new Date(now),
  );
  await dropContent(tx, doomed, 'expired', actorOf(SYSTEM), spared);
  // Child runs end first, and were put off for the sake of the run that has now ended.
  const woken =
    fresh.length === 0
      ? 0
      : await db.$executeRaw`
    UPDATE "Expiry" SET "notBefore" = ${new Date(now)} WHERE next = 'content' AND "notBefore" > ${new Date(now)}
      AND "runId" IN (SELECT id FROM "Run" WHERE "caseId" = ANY(${fresh.map(({ caseId }) => caseId)}::uuid[]))`;
  return due.length === PAGE || woken > 0 || (days !== null && doomed.length > 0);
}

/**
 * Drops content and retires runs whose time is up, by each use case's current retention. It stops after `pages` for each
 * use case, and says whether more is due.
 */
export async function expireContent(
  platform: Platform,
  now = Date.now(),
  pages = Infinity,
): Promise<boolean> {
  // The index writes the schedule, and its own loop may be behind: a run that has just ended would be missed.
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

export async function anyDigestsOnly(platform: Platform): Promise<boolean> {
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  return [...useCases.values()].some(({ body }) => body.retention.digestsOnly);
}
