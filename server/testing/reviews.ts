import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { ringAlarms } from '../review/sla/ring';
import { ENDED, chainOf, useSkills } from './runs';

export const REFUND = {
  type: 'object',
  properties: { orderId: { type: 'string' }, amount: { type: 'number', maximum: 5000 } },
  required: ['orderId', 'amount'],
};

export const APPROVE = { action: 'approve' };
export const REJECT = { action: 'reject', code: 'against_policy' };

let orders = 1000;

/** Returns a function that sets up a team of its own with a queue, a refund agent and its people. */
export function useDesks(box) {
  const skill = useSkills(box);
  return async ({ queue = {}, rules = {}, agent: settings = {}, useCase = {}, lookup = false } = {}) => {
    const key = `desk-${randomUUID().slice(0, 8)}`;
    const { id: teamId } = await box.platform.db.team.create({ data: { name: key, useCaseKey: key } });
    const person = (role, fields = {}) => box.person([role].flat(), { teamId, ...fields });
    const [requester, reviewer, lead] = [
      await person('requester'),
      await person('reviewer'),
      await person('lead'),
    ];
    const saveQueue = (changes) =>
      box.admin.api.queues.save.mutate({ key, name: key, seedRate: 0, ...queue, ...changes });
    const saveRules = ({ routing = [], ...more }) =>
      box.admin.api.queues.saveRules.mutate({
        useCaseKey: key,
        rules: { defaultQueue: key, routing: routing.map((rule) => ({ queue: key, ...rule })), ...more },
      });
    await box.admin.api.policy.saveUseCase.mutate({ key, name: key, ...useCase });
    await saveQueue({});
    await saveRules(rules);
    const agent = await skill(() => 'Refunded.', {
      input: REFUND,
      riskTier: 3,
      idempotent: false,
      ...settings,
    });
    const before = lookup ? [await skill(lookup)] : [];

    return {
      ...{ key, teamId, person, requester, reviewer, lead, agent, saveQueue, saveRules },
      /** Starts a refund and resolves once it has ended or waits. `id` is its review's, if it has one. */
      async refund({ amount = 40, orderId = `ORD-${++orders}`, as = requester, text = '', ...more } = {}) {
        const request = text || `Refund $${amount} on order ${orderId}`;
        const started = {
          request,
          input: { orderId, amount },
          plan: chainOf(...before, agent),
          useCase: key,
          ...more,
        };
        const { id: runId } = await as.api.runs.start.mutate(started);
        const run = await box.settled(runId, { as });
        return { runId, run, orderId, id: run.reviews.at(-1)?.id };
      },
      ended: (runId) => box.settled(runId, { as: requester, status: ENDED }),
      /** Everything in the desk's queue, as `as` sees it. */
      listed: async (as = reviewer, view = 'all') =>
        (await as.api.reviews.list.query({ queueKey: key, view, limit: 200 })).items,
    };
  };
}

export const decide = (as, id, choice = APPROVE, revision = 1) =>
  as.api.reviews.decide.mutate({ id, choice, revision });

export const noticesOf = async (as) => (await as.api.notices.list.query({ limit: 100 })).items;

/** Moves an item's whole clock into the past, as if that much time had gone by. */
export async function age(platform, id, minutes) {
  const ms = Math.round(minutes * 60_000);
  await platform.pool.query(
    `UPDATE "Review" SET "openedAt" = "openedAt" - d, "warnAt" = "warnAt" - d, "dueAt" = "dueAt" - d,
       "expiresAt" = "expiresAt" - d, "alarmAt" = "alarmAt" - d,
       alarms = coalesce((SELECT jsonb_agg(jsonb_set(a, '{at}', to_jsonb((a->>'at')::bigint - $2::bigint)))
         FROM jsonb_array_elements(alarms) a), '[]')
     FROM (SELECT $2::bigint * interval '1 millisecond' AS d) shift WHERE id = $1`,
    [id, ms],
  );
}

/** Ages an item, and resolves once the alarms that this makes due have rung. */
export async function passTime(platform, id, minutes) {
  await age(platform, id, minutes);
  await ringAlarms(platform);
  const { alarmAt } = await platform.db.review.findUnique({ where: { id } });
  expect(alarmAt === null || alarmAt > new Date()).toBe(true);
}
