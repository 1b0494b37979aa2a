import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { resolveWait } from '../../platform/run-inbox';
import { transaction, type Tx } from '../../platform/transaction';
import { announce, tellRequester } from '../announce';
import { NO_LEASE, closeReview, recordBySystem } from '../close';
import { lockReview, type Locked } from '../lock';
import { readQueues, type Queues } from '../queues/configuration';
import { ableToWork, idsOf, leadsOf, loadStaff } from '../people/staff';
import { withdrawSeedOver } from '../withdraw';
import { holderOf } from '../work';
import { alarmsSchema, armed, type Alarm } from './schedule';

const BATCH = 100;

/** Time never approves: the run is told only that its wait is over. */
export async function expire(tx: Tx, queues: Queues, locked: Locked): Promise<void> {
  const { review, wait } = locked;
  const { runId } = await closeReview(tx, locked, { state: 'expired' });
  const cause = await recordBySystem(tx, review.id, { type: 'review.expired', runId: runId ?? undefined });
  if (wait)
    await resolveWait(tx, wait.runId, {
      type: 'wait_expired',
      waitId: wait.id,
      actor: actorOf(SYSTEM),
      cause,
    });
  if (review.kind === 'sample' || !runId) return;
  await announce(tx, queues, review, 'expiry', idsOf(leadsOf(await loadStaff(tx.db), queues, review)));
  await tellRequester(
    tx,
    { ...review, runId },
    'outcome',
    'Nobody reviewed your request in time, so it has expired.',
  );
}

async function sound(
  tx: Tx,
  queues: Queues,
  { review, now }: Locked,
  due: Alarm[],
  later: Alarm[],
): Promise<void> {
  const steps = due.filter((alarm) => alarm.kind === 'escalation');
  const invitedIds = steps.flatMap((step) => step.personIds);
  const stepsLeft = later.filter((alarm) => alarm.kind === 'escalation').length;
  const chain = queues.get(review.queueKey)?.body.escalation ?? [];
  const updated = await tx.db.review.update({
    where: { id: review.id },
    data: {
      ...armed(later, review.clockOffsetMs),
      state: 'open',
      invitedIds: [...new Set([...review.invitedIds, ...invitedIds])],
      escalations: Math.max(review.escalations, chain.length - stepsLeft),
      // An assignment that nobody has taken up must not keep an overdue item from the others.
      ...(review.dueAt <= tx.now && !review.claimedAt && NO_LEASE),
    },
  });
  const staff = await loadStaff(tx.db);
  const able = idsOf(ableToWork(staff, queues, updated));
  const holderId = holderOf(updated, now);
  for (const { kind, personIds } of due) {
    await recordBySystem(tx, review.id, { type: `review.${kind}`, data: { personIds } });
    // After an outage several are due together, and a warning is no news beside a breach.
    if (review.kind === 'sample' || (kind === 'warning' && due.length > 1)) continue;
    const leads = idsOf(leadsOf(staff, queues, review));
    const recipients = {
      warning: holderId ? [holderId] : able,
      breach: [...able, ...leads],
      escalation: personIds,
      expiry: [],
    };
    await announce(tx, queues, review, kind, recipients[kind]);
  }
  tx.hint('reviews');
}

async function ring(tx: Tx, id: string): Promise<void> {
  const locked = await lockReview(tx, id);
  const alarms = alarmsSchema.parse(locked.review.alarms);
  const now = locked.now.getTime() - Number(locked.review.clockOffsetMs);
  const due = alarms.filter((alarm) => alarm.at <= now);
  if (due.length === 0) return;
  // From its warning on, a real item waits behind no seed.
  await withdrawSeedOver(tx, id);
  const queues = await readQueues(tx.db);
  if (due.some((alarm) => alarm.kind === 'expiry')) await expire(tx, queues, locked);
  else
    await sound(
      tx,
      queues,
      locked,
      due,
      alarms.filter((alarm) => alarm.at > now),
    );
}

/** Acts on the alarms that are due. They are rows, so a restart loses none. True when more may be due. */
export async function ringAlarms(platform: Platform): Promise<boolean> {
  const due = await platform.db.$queryRaw<{ id: string; clockOffsetMs: bigint }[]>`
    SELECT id, "clockOffsetMs" FROM "Review" WHERE "alarmAt" <= now() ORDER BY "alarmAt" LIMIT ${BATCH}`;
  let failures = 0;
  for (const { id, clockOffsetMs } of due) {
    await transaction(platform, (tx) => ring(tx, id), Number(clockOffsetMs)).catch((err: unknown) => {
      failures++;
      platform.log.error({ err, reviewId: id }, 'An alarm of a review could not be acted on');
    });
  }
  return due.length === BATCH && failures === 0;
}
