import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { DAY_MS } from '../../domain/durations';
import { Refusal, notFound } from '../../domain/errors';
import type { Principal } from '../../domain/principal';
import { DEFAULT_QUEUE, queueSchema, type Queue } from '../../domain/queue';
import { can } from '../../domain/roles';
import { lockName } from '../../platform/transaction';
import { latestRelease, readConfiguration, saveConfiguration } from '../../policy/configuration';
import { configurationKeySchema } from '../../domain/configuration-key';
import { lockReview } from '../lock';
import { present } from '../present';
import { REVIEW_RULES } from '../rules/configuration';
import { HORIZON_DAYS } from '../sla/clock';
import { scheduleOf } from '../sla/schedule';
import { loadStaff } from '../people/staff';
import { withdrawSeedOver } from '../withdraw';
import { QUEUES, currentQueues, readQueues, type Queues } from './configuration';

export const keyedQueueSchema = queueSchema.extend({ key: configurationKeySchema });
export const listedQueueSchema = keyedQueueSchema.extend({
  version: z.int(),
  /** How many people who are not away work it, for any team's items. */
  staff: z.int(),
});
type Saved = { key: string; version: number };

/** Whether a queue exists for a lead: it is their team's, or every team's. */
function concerns(principal: Principal, { teamIds }: Queue): boolean {
  return (
    can(principal, 'runs.read_all') ||
    teamIds.length === 0 ||
    teamIds.some((id) => principal.teamIds.includes(id))
  );
}

export function demandQueue(principal: Principal, queues: Queues, key: string): Queue {
  const queue = queues.get(key)?.body;
  if (!queue || !concerns(principal, queue)) throw notFound('queue');
  return queue;
}

export async function listQueues(caller: Caller): Promise<z.infer<typeof listedQueueSchema>[]> {
  demand(caller, 'reviews.oversee');
  const [queues, staff] = [await currentQueues(caller.platform), await loadStaff(caller.platform.db)];
  return [...queues.values()]
    .filter(({ body }) => concerns(caller.principal, body))
    .map(({ key, version, body }) => ({
      ...body,
      key,
      version,
      staff: staff.filter((member) => !member.awayUntil && concerns(member, body)).length,
    }));
}

async function demandSound(tx: CommandTx, queue: Queue): Promise<void> {
  const { teamIds, escalation, expireAfterMinutes, targetMinutes } = queue;
  if ((await tx.db.team.count({ where: { id: { in: teamIds } } })) < new Set(teamIds).size)
    throw notFound('team');
  const chain = [...new Set(escalation.flatMap((step) => step.personIds))];
  if ((await loadStaff(tx.db, chain)).length < chain.length) {
    throw new Refusal(
      'invalid',
      'Everyone in the escalation chain must be an active reviewer, lead or admin.',
    );
  }
  const times = [...escalation.map((step) => step.afterMinutes), expireAfterMinutes];
  if (times.some((time, index) => time <= (times[index - 1] ?? -1))) {
    throw new Refusal(
      'invalid',
      'Each step of the escalation chain must come after the one before, and before expiry.',
    );
  }
  const slowest = {
    ...queue,
    targetMinutes: { ...targetMinutes, low: Math.max(...Object.values(targetMinutes)) },
  };
  if (
    scheduleOf(slowest, 'low', tx.now).expiresAt.getTime() - tx.now.getTime() >
    (HORIZON_DAYS / 2) * DAY_MS
  ) {
    throw new Refusal('invalid', 'With so few business hours, an item would stay open for years.');
  }
}

/** With seeding off, runs are no longer sealed from reviewers, so a seed that stayed could be told apart. */
async function removeSeeds(tx: CommandTx, queueKey: string): Promise<void> {
  const queues = await readQueues(tx.db);
  const held = await tx.db.review.findMany({
    where: { queueKey, closedAt: null, state: 'held' },
    select: { id: true },
  });
  for (const { id } of held) {
    const { review } = await lockReview(tx, id);
    if (review.state !== 'held') continue;
    await withdrawSeedOver(tx, id);
    await present(tx, queues, review);
  }
}

/** Saves the next version of a queue. Items that are open keep the clock that they were given. */
export function saveQueue(
  caller: Caller,
  { key, ...body }: z.infer<typeof keyedQueueSchema>,
): Promise<Saved> {
  const { principal } = caller;
  return command(caller, 'queues.manage', async (tx) => {
    await lockName(tx, 'release');
    const queues = await readQueues(tx.db);
    const before = queues.has(key) ? demandQueue(principal, queues, key) : undefined;
    if (!can(principal, 'policy.manage')) await demandWithinTeams(tx, principal, before, body);
    await demandSound(tx, body);
    tx.hint('reviews');
    const saved = await saveConfiguration(tx, QUEUES, { key, body, authorId: principal.id });
    if (body.seedRate === 0) await removeSeeds(tx, key);
    return saved;
  });
}

/** Who works a queue decides who reads its items, so a lead must not use it to reach another team's. */
async function demandWithinTeams(
  tx: CommandTx,
  lead: Principal,
  before: Queue | undefined,
  after: Queue,
): Promise<void> {
  const teams = (queue: Queue): string => [...queue.teamIds].sort().join();
  if (before ? teams(before) !== teams(after) : after.teamIds.some((id) => !lead.teamIds.includes(id))) {
    throw new Refusal('forbidden', 'Only an admin can change which teams work a queue.');
  }
  const chainOf = (queue?: Queue): string[] => queue?.escalation.flatMap((step) => step.personIds) ?? [];
  const added = await loadStaff(
    tx.db,
    chainOf(after).filter((id) => !chainOf(before).includes(id)),
  );
  const outside = added.some(
    ({ roles, teamIds }) => !roles.includes('admin') && !teamIds.some((id) => after.teamIds.includes(id)),
  );
  if (outside) {
    throw new Refusal(
      'forbidden',
      'Only an admin can add someone to the escalation chain who does not already see every item of the queue.',
    );
  }
}

export function retireQueue(caller: Caller, key: string): Promise<Saved> {
  return command(caller, 'policy.manage', async (tx) => {
    await lockName(tx, 'release');
    demandQueue(caller.principal, await readQueues(tx.db), key);
    if (key === DEFAULT_QUEUE) throw new Refusal('conflict', 'The default queue cannot be retired.');
    const rules = await readConfiguration(tx.db, REVIEW_RULES, await latestRelease(tx.db));
    const user = [...rules.values()].find(
      ({ body }) => body.defaultQueue === key || body.routing.some(({ queue }) => queue === key),
    );
    if (user)
      throw new Refusal('conflict', `The review rules of “${user.key}” still send items to this queue.`);
    if (await tx.db.review.findFirst({ where: { queueKey: key, closedAt: null } })) {
      throw new Refusal('conflict', 'This queue still has open items.');
    }
    return saveConfiguration(tx, QUEUES, { key, body: null, authorId: caller.principal.id });
  });
}
