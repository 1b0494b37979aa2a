import { randomUUID } from 'node:crypto';
import { createDice } from '../data/dice';
import { giveWay, play, type Stage } from './play';
import { anyRequest, refundRequest } from './requests';
import { catchUpReviews, reviewRun } from './reviewing';

/** How many generated refunds are kept waiting, so that whoever opens the queue finds work. */
export const STOCK = 6;

/** Only generated runs are ever listed here, which is why a simulated reviewer cannot take a person's. */
async function waitingRuns({ platform }: Stage): Promise<{ refunds: string[]; referrals: string[] }> {
  const generated = { origin: 'example', clockOffsetMs: 0n };
  const ids = async (where: object): Promise<string[]> =>
    (
      await platform.db.run.findMany({
        where: { ...generated, ...where },
        select: { id: true },
        orderBy: { createdAt: 'asc' },
      })
    ).map(({ id }) => id);
  const open = await platform.db.review.findMany({
    where: { kind: 'referral', closedAt: null },
    select: { id: true },
  });
  return {
    refunds: await ids({ status: 'waiting_review' }),
    referrals: await ids({ referralId: { in: open.map(({ id }) => id) } }),
  };
}

export async function stockQueue(stage: Stage): Promise<void> {
  const dice = createDice(randomUUID());
  const { refunds, referrals } = await waitingRuns(stage);
  for (const id of [...refunds.slice(0, -STOCK), ...referrals.slice(0, -1)])
    await reviewRun(stage.cast, id, dice, 0);
  for (let count = refunds.length; count < STOCK; count += 1) await play(stage, refundRequest(dice));
}

/** One moment of the company's day. */
export async function trickle(stage: Stage): Promise<void> {
  await giveWay(stage);
  await catchUpReviews(stage.platform);
  await stockQueue(stage);
  await play(stage, anyRequest(createDice(randomUUID())));
}
