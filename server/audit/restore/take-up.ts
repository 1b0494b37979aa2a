import { actorOf } from '../../domain/event';
import { epochOf, epochSchema } from '../../domain/evidence/epoch';
import type { Checkpoint } from '../../domain/evidence/log';
import { SYSTEM } from '../../domain/principal';
import { RESTORE_PATH } from '../../domain/restore';
import { appendIn } from '../../evidence/append';
import { beginEpoch, isBehind } from '../../evidence/log/epochs';
import { readCheckpoint } from '../../evidence/log/tree';
import { notify } from '../../notices/notify';
import { asJson, type Db } from '../../platform/database';
import { dispatchHold } from '../../platform/dispatch-hold';
import { Prisma, type Restore } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { closeErased } from '../../review/erased';
import { keptOutside } from '../integrity/outside';
import { applyAgain, type Loss } from './apply-again';
import type { Entry } from './entry';
import { RESTORE_STREAM, findingsSchema, type Findings } from './findings';
import { lastEntry } from './journal';
import { chargeLostSpend } from './spend';
import { tellRuns } from './tell-runs';

async function requeueJobs({ db }: Tx): Promise<void> {
  // The queue's own tables may have changed since the backup, so only the columns that both have are copied.
  const shared = await db.$queryRaw<{ name: string }[]>`
    SELECT quote_ident(attname) AS name FROM pg_attribute
    WHERE attrelid = 'pgboss.job'::regclass AND attgenerated = '' AND attname <> 'state'
      AND attname::text IN (SELECT jsonb_object_keys(jobs->0) FROM "Restore" WHERE jobs->0 IS NOT NULL)`;
  const columns = Prisma.raw(shared.map(({ name }) => name).join() || 'id');
  await db.$executeRaw`
    INSERT INTO pgboss.job (${columns}) SELECT ${columns} FROM (
      SELECT j.* FROM "Restore", jsonb_populate_recordset(null::pgboss.job, jobs) j WHERE jobs IS NOT NULL
    ) waiting WHERE name IN (SELECT name FROM pgboss.queue) ON CONFLICT DO NOTHING`;
  await db.restore.updateMany({ data: { jobs: Prisma.DbNull } });
}

/** What is done once for a restore, in the transaction that first sees it. */
async function begin(tx: Tx, { id, backupAt, releasedAt }: Restore): Promise<void> {
  const { db } = tx;
  const epoch = await beginEpoch(tx, await keptOutside(tx.platform).catch(() => []));
  await db.restore.update({ where: { id }, data: { epoch: epoch ?? undefined } });
  await appendIn(tx, RESTORE_STREAM, { type: 'restore.found', data: { backupAt, epoch } }, actorOf(SYSTEM));
  if (releasedAt) return;
  // Anyone may have signed out since, and any one-time link may have been used.
  await db.session.deleteMany();
  await db.accountLink.deleteMany();
  await db.installation.updateMany({ data: { setupTokenHash: null } });
  await requeueJobs(tx);
  const operators = await db.principal.findMany({
    where: { kind: 'person', disabledAt: null, roles: { hasSome: ['admin', 'operator'] } },
  });
  const text =
    'The database was restored to an earlier state. No run is driven until an operator releases dispatch.';
  await notify(
    tx,
    operators.map((person) => person.id),
    { kind: 'restore', text, path: RESTORE_PATH },
  );
}

async function lacks(db: Db, { stream, seq, epoch }: Entry): Promise<boolean> {
  // What an earlier epoch lost is lost for good, and has been dealt with.
  return (
    epoch >= epochOf(await readCheckpoint(db)) && (await db.event.count({ where: { stream, seq } })) === 0
  );
}

/** The restores that nobody has released, the oldest first, with one that is noticed only now. */
async function unreleased(
  tx: Tx,
  kept: Checkpoint | undefined,
  journalled: Entry | null,
): Promise<Restore[]> {
  const { db, platform } = tx;
  await lockName(tx, 'restore');
  const read = (): Promise<Restore[]> =>
    db.restore.findMany({ where: { releasedAt: null }, orderBy: { id: 'asc' } });
  const last = (await read()).at(-1);
  if (last && !last.epoch && !last.findings) await begin(tx, last);
  else if (
    (kept && (await isBehind(platform, db, kept))) ||
    (!last && journalled && (await lacks(db, journalled)))
  ) {
    // A new database under old keys has nothing to do twice, though its log is a new epoch all the same.
    const blank = !(await db.event.findFirst({ select: { id: true } }));
    await begin(tx, await db.restore.create({ data: { releasedAt: blank ? tx.now : null } }));
  }
  return read();
}

async function lossOf({ db }: Platform, [first]: Restore[]): Promise<Loss> {
  const settled = await db.restore.findMany({
    where: { releasedAt: { not: null } },
    select: { epoch: true },
  });
  const began = epochSchema.safeParse(first?.epoch).data;
  const numbers = settled.map(({ epoch }) => epochSchema.safeParse(epoch).data?.number ?? 1);
  return { epoch: Math.max(1, ...numbers), sealedUntil: began?.sealedUntil ?? null };
}

/**
 * Runs at every start, before anything is served. It is done again until the restore is released, so a
 * start that is killed loses nothing, and a journal that is copied in late is still applied.
 */
export async function takeUpRestore(platform: Platform): Promise<void> {
  const { db, log } = platform;
  const [outside, journalled] = await Promise.all([keptOutside(platform, 2), lastEntry(platform)]).catch(
    (err: unknown) => {
      log.warn({ err }, 'The checkpoint folder cannot be read, so a restored snapshot would go unnoticed');
      return [[], null] as const;
    },
  );
  const open = await transaction(platform, (tx) => unreleased(tx, outside.at(-1), journalled));
  const last = open.at(-1);
  dispatchHold(platform).mayHaveLostCalls = Boolean(last ?? (await db.lostCall.findFirst()));
  if (!last) return;

  const before = findingsSchema.parse(last.findings ?? {});
  const done = open.flatMap(({ findings }) => findingsSchema.parse(findings ?? {}).changes);
  const applied = await applyAgain(platform, await lossOf(platform, open), [
    ...new Map(done.map((change) => [change.hash, change])).values(),
  ]);
  const told = await tellRuns(platform, last.findings !== null, applied.lostActions);
  await closeErased(platform);
  const own = epochOf(await readCheckpoint(db));
  const findings: Findings = {
    ...applied,
    // Checkpoints of the new epoch were written by this installation, and say nothing of the old one's folder.
    journalFound:
      before.journalFound ||
      (await keptOutside(platform).catch(() => [])).some((one) => epochOf(one) !== own) ||
      applied.changes.length + applied.lostActions.length > 0,
    unfinishedRuns: Math.max(before.unfinishedRuns, told.runs),
    raisedAccounts: [...new Set([...before.raisedAccounts, ...(await chargeLostSpend(platform))])],
    voidedApprovals: before.voidedApprovals + told.voided,
  };
  await db.restore.update({ where: { id: last.id }, data: { findings: asJson(findings) } });
  log.warn(`The database was restored. Dispatch is stopped until an operator releases it at ${RESTORE_PATH}`);
}
