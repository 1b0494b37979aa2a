import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import type { Caller } from '../../server/access/caller';
import { createPerson } from '../../server/access/people';
import { loadPrincipal } from '../../server/access/principals';
import { DEFAULT_QUEUE } from '../../server/domain/queue';
import type { Choice } from '../../server/domain/review';
import { oversightFigures } from '../../server/insights/oversight/figures';
import { registrationSchema } from '../../server/registry/inputs';
import { registerAgent } from '../../server/registry/cards/register';
import { claimNext } from '../../server/review/claim';
import { decide } from '../../server/review/decide';
import type { ReviewItem } from '../../server/review/read/get';
import { keyedQueueSchema, saveQueue } from '../../server/review/queues/manage';
import type { Random } from '../../server/review/seeds/draw';
import { newRunSchema } from '../../server/runs/start/request';
import { startRun } from '../../server/runs/start/start';
import { install, type Installation } from '../support/installation';
import type { Kind } from './population';
import { openShop, refundSchema, type Refund } from './shop';

const BATCH = 25;
const PLAN = {
  steps: [
    { id: 'look', capability: 'lookup' },
    { id: 'pay', capability: 'refund', after: ['look'] },
  ],
};

export interface ProductResult {
  reviewers: { kind: string; items: number; faulty: number; caught: number; flagged: boolean }[];
  seeds: number;
  seedsApproved: number;
  /** Seeds whose fault, or lack of one, could not be read from what the item showed. */
  seedsMisread: number;
  realApproved: number;
  /** Refunds that the agent paid and that no approved real item accounts for. */
  seedsExecuted: number;
}

/** Judges an item from what it shows, as a person would. It is never told which items are seeds. */
function looksFaulty({ call, related }: ReviewItem): boolean {
  const { orderId, amount } = refundSchema.parse(call?.input.data);
  return (
    related.some((other) => other.duplicate) || call?.basis[0]?.result.text !== `${orderId} cost $${amount}.`
  );
}

async function hire({ admin, platform }: Installation, name: string): Promise<Caller> {
  const person = {
    name,
    email: `${randomUUID()}@example.com`,
    password: randomUUID(),
    teamId: admin.principal.teamId,
  };
  const principal = await loadPrincipal(
    platform.db,
    (await createPerson(admin, { ...person, roles: ['reviewer'] })).id,
  );
  if (!principal) throw new Error('The reviewer was not made.');
  return { platform, principal };
}

async function untilRunsRest({ platform }: Installation): Promise<void> {
  while (await platform.db.run.count({ where: { jobId: { not: null } } })) await setTimeout(20);
}

/** Reviewers of each kind work real runs on a new installation. */
export async function throughProduct(
  kinds: Kind[],
  seedRate: number,
  random: Random,
): Promise<ProductResult> {
  const [installation, shop] = [await install(), await openShop()];
  const { admin } = installation;
  const tally = { seeds: 0, seedsApproved: 0, seedsMisread: 0 };
  const approved: Refund[] = [];
  let orders = 100_000;

  async function nextFor(reviewer: Caller): Promise<ReviewItem> {
    const { item } = await claimNext(reviewer, { skipIds: [] });
    if (item) return item;
    for (let count = 0; count < BATCH; count++) {
      const input = { orderId: `ORD-${orders++}`, amount: 5 + Math.floor(random() * 300) };
      await startRun(
        admin,
        newRunSchema.parse({ request: `Refund $${input.amount} on ${input.orderId}`, input, plan: PLAN }),
      );
    }
    await untilRunsRest(installation);
    return claimNext(reviewer, { skipIds: [] }).then(
      (next) => next.item ?? Promise.reject(new Error('No run asked for a review.')),
    );
  }

  try {
    await saveQueue(admin, keyedQueueSchema.parse({ key: DEFAULT_QUEUE, name: 'General', seedRate }));
    const contract = { input: z.toJSONSchema(refundSchema) };
    const skills = { lookup: { riskTier: 1, idempotent: true, contract }, refund: { riskTier: 3, contract } };
    await registerAgent(admin, registrationSchema.parse({ cardUrl: shop.cardUrl, costUsd: 0, skills }));
    for (const kind of kinds) {
      const reviewer = await hire(installation, kind.name);
      for (let count = 0; count < kind.items; count++) {
        const item = await nextFor(reviewer);
        const rejects = looksFaulty(item) && random() < kind.catches(count);
        const choice: Choice = rejects ? { action: 'reject', code: 'other' } : { action: 'approve' };
        const { seed, outcome } = await decide(reviewer, { id: item.id, revision: item.revision, choice });
        if (seed) {
          tally.seeds++;
          if (!rejects) tally.seedsApproved++;
          if (looksFaulty(item) !== (seed.fault !== null)) tally.seedsMisread++;
        } else if (outcome === 'approved') approved.push(refundSchema.parse(item.call?.input.data));
      }
    }
    await untilRunsRest(installation);

    const unpaid = new Set(approved.map((refund) => JSON.stringify(refund)));
    const seedsExecuted = shop.paid.filter((refund) => !unpaid.delete(JSON.stringify(refund))).length;
    if (unpaid.size > 0) throw new Error(`${unpaid.size} approved refunds were never paid.`);
    const { reviewers } = await oversightFigures(admin, { zone: 'UTC' });
    return {
      ...tally,
      realApproved: approved.length,
      seedsExecuted,
      reviewers: reviewers.map(({ name, decisions, seedCatch, seedPass, flag }) => ({
        kind: name,
        items: decisions + seedCatch.total + seedPass.total,
        faulty: seedCatch.total,
        caught: seedCatch.count,
        flagged: flag !== null,
      })),
    };
  } finally {
    await installation.remove();
    shop.close();
  }
}
