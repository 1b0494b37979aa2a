import type { Caller } from '../../../server/access/caller';
import { Refusal } from '../../../server/domain/errors';
import type { Choice, Fault, ReasonCode } from '../../../server/domain/review';
import type { Platform } from '../../../server/platform/platform';
import { claim } from '../../../server/review/claim';
import { decide } from '../../../server/review/decide';
import { getReview, type ReviewItem } from '../../../server/review/read/get';
import { reviewsOfRun } from '../../../server/review/read/of-run';
import type { Dice } from '../data/dice';
import type { Cast, Reviewer } from './cast';

/** How often a careful reviewer notices a planted fault. */
const CATCH_RATE = 0.92;

const CODES: Record<Fault, ReasonCode> = {
  amount: 'wrong_amount',
  recipient: 'wrong_recipient',
  duplicate: 'duplicate',
  superseded_source: 'outdated_source',
  policy_conflict: 'against_policy',
};

/** A simulated reviewer cannot read, so it is told of a seed's fault and then throws dice for noticing it. */
async function choose({ caller, hasty }: Reviewer, item: ReviewItem, dice: Dice): Promise<Choice> {
  if (item.kind === 'referral')
    return { action: 'answer', note: 'I have passed this to the team that handles it.' };
  if (item.kind === 'unknown_outcome') return { action: 'did_not_happen' };
  if (hasty) return { action: 'approve' };

  const seed = await caller.platform.db.seed.findUnique({ where: { reviewId: item.id } });
  const chance = dice.next();
  if (seed)
    return seed.fault && chance < CATCH_RATE
      ? { action: 'reject', code: CODES[seed.fault as Fault] }
      : { action: 'approve' };
  if (chance < 0.06)
    return { action: 'reject', code: 'weak_evidence', note: 'There is no photo of the damage.' };
  const data = item.call?.input.data;
  if (chance > 0.16 || !item.call || typeof data?.amountUsd !== 'number') return { action: 'approve' };
  const input = { ...item.call.input, data: { ...data, amountUsd: Math.ceil(data.amountUsd / 2) } };
  return { action: 'edit', input, code: 'wrong_amount', note: 'Half is usual for a fault like this.' };
}

/**
 * Has a simulated reviewer settle what a generated run waits for, as if `agoMs` ago. An item that a person
 * holds is left to them. A seed may stand in front of the real item, so there can be two decisions.
 */
export async function reviewRun(
  { reviewers }: Cast,
  runId: string,
  dice: Dice,
  agoMs: number,
): Promise<void> {
  const reviewer = dice.pick(reviewers);
  const { platform, principal } = reviewer.caller;
  const at = (clockOffsetMs: number): Caller => ({ ...reviewer.caller, clockOffsetMs });
  try {
    for (let seeded = true; seeded;) {
      const open = (await reviewsOfRun(platform.db, platform.keys, runId, principal)).find(
        ({ state }) => state === 'open',
      );
      if (!open) return;
      const tookMs = 1000 * (reviewer.hasty ? dice.between(2, 6) : dice.between(25, 110));
      await claim(at(agoMs + tookMs), open.id);
      const item = await getReview(reviewer.caller, open.id);
      const verdict = await decide(at(agoMs), {
        id: item.id,
        revision: item.revision,
        choice: await choose(reviewer, item, dice),
      });
      seeded = verdict.seed !== null;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/**
 * Puts the past's undecided items, such as one that a person held, on today's clock. On its own clock an item
 * would stay open for days after the expiry that it shows.
 */
export async function catchUpReviews({ db }: Platform): Promise<void> {
  await db.$executeRaw`
    UPDATE "Review" SET "alarmAt" = "alarmAt" - "clockOffsetMs" * interval '1 millisecond', "clockOffsetMs" = 0
    WHERE "alarmAt" IS NOT NULL AND "clockOffsetMs" > 0`;
}
