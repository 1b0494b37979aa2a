import { randomUUID } from 'node:crypto';
import type { ReviewRules } from '../domain/review-rules';
import { describeReason } from '../domain/run-status';
import { stopOn } from '../domain/stop-switch';
import type { Tx } from '../platform/transaction';
import { readStops } from '../policy/stop-switches';
import { recordBySystem } from './close';
import { ownerOf } from './people/eligibility';
import { present } from './present';
import { queueOf, readQueues } from './queues/configuration';
import { alertIfUnstaffed } from './queues/unstaffed';
import { resourcesOf } from './related/resources';
import { readRules } from './rules/configuration';
import { defaultPlacement, route, type Placement } from './rules/route';
import { armed, scheduleOf } from './sla/schedule';
import { snapshotOf, storeFor } from './snapshot';
import { loadStaff } from './people/staff';
import type { ReviewSubject } from './subject';

function place(rules: ReviewRules, subject: ReviewSubject): Placement & { why: string; rule: string | null } {
  if (subject.kind === 'referral')
    return { ...defaultPlacement(rules), why: describeReason(subject.reason), rule: null };
  const { requester: principal, capability, input, confidence = null } = subject;
  const routed = route(rules, { principal, capability, args: input.data, confidence });
  switch (subject.kind) {
    case 'approval':
      return { ...routed, why: routed.why ?? 'It needs a person’s approval.' };
    case 'widen':
      return {
        ...routed,
        why: `It is over the run’s ${subject.limit === 'tierCeiling' ? 'tier ceiling' : 'cost limit'}. Approving widens that limit for this one action.`,
      };
    case 'unknown_outcome':
      return {
        ...routed,
        approvers: 1,
        why: `${describeReason(subject.reason)} ${
          subject.reason === 'restored'
            ? `${subject.sentAt ? 'The journal shows that it was sent.' : 'The journal does not show it, which is no proof.'} If it did not happen, the run goes on to it, with any approval that it needs.`
            : 'It is not safe to send again, so someone must find out whether it happened.'
        }`,
      };
    case 'sample':
      return {
        ...routed,
        approvers: 1,
        priority: 'low',
        why: 'It has already been done, and was drawn at random to be checked.',
      };
  }
}

async function divertedTo({ db }: Tx, subject: ReviewSubject): Promise<string | null | undefined> {
  if (subject.kind !== 'referral' || subject.reason !== 'diverted') return null;
  return stopOn(await readStops(db), 'divert', subject.envelope.useCaseKey)?.queueKey;
}

/** Puts something to a person, inside the transaction that commits the run's wait or its end. */
export async function openReview(tx: Tx, subject: ReviewSubject): Promise<{ id: string }> {
  const { kind, requester, envelope, runId } = subject;
  const placed = place(await readRules(tx.db, envelope.useCaseKey, subject.release), subject);
  const queues = await readQueues(tx.db);
  const queue = queueOf(queues, (await divertedTo(tx, subject)) ?? placed.queue);
  const { alarms, ...times } = scheduleOf(queue.body, placed.priority, tx.now);
  const snapshot = snapshotOf(subject, placed.why, placed.rule);
  const { call } = snapshot;
  const about = {
    caseId: envelope.caseId,
    requesterId: requester.id,
    // Nothing waits for a sample and no seed imitates one, so it can name its run at once.
    ...(subject.kind === 'sample' ? { runId, stepId: subject.stepId } : { runId: null }),
  };
  const shown = await storeFor(tx, about, snapshot);
  const review = await tx.db.review.create({
    data: {
      id: randomUUID(),
      kind,
      state: 'open',
      snapshotId: shown.id,
      ...about,

      queueKey: queue.key,
      priority: placed.priority,
      skills: placed.skills,
      approvers: placed.approvers,
      teamId: requester.teamId,
      ownerId: ownerOf(requester),
      invitedIds: [],
      passedIds: [],

      capabilityId: call?.capability.id,
      agentId: call?.capability.agentId,
      tier: call?.capability.tier,
      openedAt: tx.now,
      clockOffsetMs: tx.clockOffsetMs,
      ...times,
      ...armed(alarms, tx.clockOffsetMs),
      resources: call ? resourcesOf(tx.platform.keys, call.capability.key, call.input) : [],
    },
  });
  const { id } = review;
  if ('waitId' in subject) await tx.db.wait.update({ where: { id: subject.waitId }, data: { reviewId: id } });
  if (kind === 'referral') await tx.db.run.update({ where: { id: runId }, data: { referralId: id } });
  await recordBySystem(tx, id, { type: 'review.opened', payloads: { shown } });
  const staff = await loadStaff(tx.db);
  await present(tx, queues, review, staff);
  await alertIfUnstaffed(tx, queues, staff, { ...review, runId });
  return { id };
}
