import { EventEmitter, once } from 'node:events';
import { z } from 'zod';
import type { Caller } from '../../server/access/caller';
import { keyedUseCaseSchema, saveUseCase } from '../../server/policy/use-cases';
import { registrationSchema } from '../../server/registry/inputs';
import { registerAgent } from '../../server/registry/cards/register';
import { claimNext } from '../../server/review/claim';
import { decide } from '../../server/review/decide';
import type { ReviewItem } from '../../server/review/read/get';
import { keyedQueueSchema, saveQueue } from '../../server/review/queues/manage';
import { keyedRulesSchema, saveRules } from '../../server/review/rules/manage';
import { shuffled, type Random } from '../../server/review/seeds/draw';
import { newRunSchema } from '../../server/runs/start/request';
import { startRun } from '../../server/runs/start/start';
import { refundSchema, type Shop } from '../review/shop';
import type { Installation } from '../support/installation';
import { addPerson } from '../support/people';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** The queue starts empty, which flatters the first items. */
const WARM_UP = 0.1;
/** The amount of a refund is what the review rules route by. */
const AMOUNTS = { urgent: 5, normal: 50, twoApprovers: 500 };

/** One kind of work, and how its reviewers go about it. */
export interface Desk {
  reviewMinutes: number;
  /** The standard deviation of a review's time, over its mean. */
  spread: number;
  targetMinutes: { urgent?: number; normal: number };
  urgentShare?: number;
  twoApproverShare?: number;
  seedRate?: number;
}

export interface Trial {
  key: string;
  runsAnHour: number;
  referralRate: number;
  hours: number;
  reviewers: number;
}

/** Gamma-distributed, unlike the forecast's log-normal, and scaled so that a short trial has the mean it should. */
export function reviewTimes({ reviewMinutes, spread }: Desk, count: number, random: Random): number[] {
  const stages = Math.max(1, Math.round(1 / spread ** 2));
  const stage = (): number => -Math.log(1 - random());
  const drawn = Array.from({ length: count }, () =>
    Array.from({ length: stages }, stage).reduce((a, b) => a + b),
  );
  const mean = drawn.reduce((a, b) => a + b) / count;
  return drawn.map((time) => (time / mean) * reviewMinutes);
}

/** The amount that each run asks to refund, or null where it only looks an order up. */
function requestsOf(desk: Desk, runs: number, referralRate: number, random: Random): (number | null)[] {
  const items = Math.round(runs * referralRate);
  const urgent = items * (desk.urgentShare ?? 0);
  const amountOf = (index: number): number | null => {
    if (index >= items) return null;
    if (index < urgent) return AMOUNTS.urgent;
    return index < urgent + items * (desk.twoApproverShare ?? 0) ? AMOUNTS.twoApprovers : AMOUNTS.normal;
  };
  return shuffled(
    Array.from({ length: runs }, (_, index) => amountOf(index)),
    random,
  );
}

export async function registerShop({ admin }: Installation, { cardUrl }: Shop): Promise<void> {
  const contract = { input: z.toJSONSchema(refundSchema) };
  const skills = { lookup: { riskTier: 1, idempotent: true, contract }, refund: { riskTier: 3, contract } };
  await registerAgent(admin, registrationSchema.parse({ cardUrl, costUsd: 0, skills }));
}

async function openDesk(
  { admin }: Installation,
  key: string,
  { targetMinutes, seedRate = 0 }: Desk,
): Promise<void> {
  await saveUseCase(admin, keyedUseCaseSchema.parse({ key, name: key }));
  await saveQueue(admin, keyedQueueSchema.parse({ key, name: key, targetMinutes, seedRate }));
  const routing = [
    { name: 'Urgent', when: 'args.amount < 10', queue: key, priority: 'urgent' },
    { name: 'Large', when: 'args.amount > 400', queue: key, approvers: 2 },
  ];
  await saveRules(admin, keyedRulesSchema.parse({ useCaseKey: key, rules: { defaultQueue: key, routing } }));
}

/**
 * Plays some hours of the last week through real runs and the real queue: its rules, seeds, leases and votes.
 * Only the clock is simulated. Resolves with the share of items that were decided by their due time.
 */
export async function simulate(
  installation: Installation,
  desk: Desk,
  trial: Trial,
  random: Random,
): Promise<number> {
  const { platform, admin } = installation;
  const { key, hours, runsAnHour } = trial;
  await openDesk(installation, key, desk);
  const idle: Caller[] = [];
  while (idle.length < trial.reviewers) idle.push(await addPerson(installation, ['reviewer']));
  const start = Math.floor(Date.now() / HOUR_MS - 6 * 24) * HOUR_MS;
  const requests = requestsOf(desk, Math.round(hours * runsAnHour), trial.referralRate, random);
  // Poisson arrivals, given their number.
  const arrivals = requests.map(() => start + random() * hours * HOUR_MS).sort((a, b) => a - b);
  const times = reviewTimes(desk, requests.filter(Boolean).length, random);
  const busy: { reviewer: Caller; item: ReviewItem; until: number }[] = [];
  const rests = new EventEmitter();
  const rested = new Set<string>();
  const unsubscribe = platform.bus.subscribe('run_rested', (id) => rests.emit(rested.add(id) && id));
  const at = (caller: Caller, time: number): Caller => ({
    clockOffsetMs: Date.now() - Math.round(time),
    ...caller,
  });
  let [arrived, visits, unclaimed] = [0, 0, 0];

  async function arrive(now: number): Promise<void> {
    const amount = requests[arrived++];
    const input = { orderId: `ORD-${key}-${arrived}`, amount: amount ?? 1 };
    const plan = { steps: [{ id: 'only', capability: amount ? 'refund' : 'lookup' }] };
    const request = `Refund $${input.amount} on ${input.orderId}`;
    const { id } = await startRun(at(admin, now), newRunSchema.parse({ request, input, plan, useCase: key }));
    if (!amount) return;
    if (!rested.has(id)) await once(rests, id);
    unclaimed++;
  }

  async function takeUp(now: number): Promise<void> {
    for (const reviewer of [...idle]) {
      const { item } =
        unclaimed > 0 ? await claimNext(at(reviewer, now), { queueKey: key, skipIds: [] }) : { item: null };
      if (!item) continue;
      unclaimed--;
      idle.splice(idle.indexOf(reviewer), 1);
      busy.push({ reviewer, item, until: now + (times[visits++ % times.length] ?? 0) * MINUTE_MS });
    }
    busy.sort((a, b) => a.until - b.until);
  }

  while (arrived < arrivals.length || busy.length > 0) {
    const arrival = arrivals[arrived] ?? Infinity;
    const done = busy[0] && busy[0].until <= arrival ? busy.shift() : undefined;
    if (done) {
      const { id, revision } = done.item;
      const { outcome, seed } = await decide(at(done.reviewer, done.until), {
        id,
        revision,
        choice: { action: 'approve' },
      });
      if (seed || !outcome) unclaimed++;
      idle.push(done.reviewer);
    } else await arrive(arrival);
    await takeUp(done?.until ?? arrival);
  }
  unsubscribe();

  const items = await platform.db.review.findMany({
    where: { queueKey: key, coversId: null },
    orderBy: { openedAt: 'asc' },
  });
  const counted = items.slice(Math.floor(items.length * WARM_UP));
  return counted.filter(({ closedAt, dueAt }) => closedAt && closedAt <= dueAt).length / counted.length;
}
