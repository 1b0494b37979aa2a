import { expect, test } from 'vitest';
import { reviewsOfRun } from '../../../server/review/read/of-run';
import { companyOf } from '../company';
import { createDice } from '../data/dice';
import { useCompany } from '../testing/company';
import { HISTORY_MS, LONGEST_WAIT_MS, momentsUpTo } from './calendar';
import { installCast } from './cast';
import { playBatch } from './fill';
import { play, settled } from './play';
import { refundRequest } from './requests';
import { startTraffic } from './traffic';
import { STOCK, stockQueue } from './trickle';

const demo = useCompany();
const TOTAL = 18;

test('the moments of the history are in order and span the month', () => {
  const endsAt = Date.UTC(2026, 2, 15);
  const moments = momentsUpTo(endsAt, 600);
  expect(moments).toHaveLength(600);
  expect(moments).toEqual(moments.toSorted((a, b) => a - b));
  expect(moments.at(-1)).toBeLessThan(endsAt - LONGEST_WAIT_MS);
  expect(moments.at(-1) - moments[0]).toBeGreaterThan(0.9 * HISTORY_MS);
});

test('history resumes without doubling a run, and leaves a person’s review alone', async () => {
  const { platform } = demo.box;
  const company = companyOf(platform);
  const own = await demo.ask('Refund $5 on order ORD-1003');
  const stage = {
    platform,
    cast: await installCast(platform, company),
    signal: new AbortController().signal,
  };
  const heldRunId = await play(stage, refundRequest(createDice('held')), HISTORY_MS);
  await settled(stage, [heldRunId]);
  const reviewer = demo.as('reviewer');
  const [held] = await reviewsOfRun(platform.db, platform.keys, heldRunId, reviewer.caller.principal);
  await reviewer.api.reviews.claim.mutate({ id: held.id });
  await playBatch(stage, company.memory, TOTAL);
  // An item of the past that a person has open expires when it says that it does.
  await expect
    .poll(() => platform.db.run.findUnique({ where: { id: heldRunId } }))
    .toMatchObject({ status: 'expired', reason: 'review_expired' });
  expect(await platform.db.review.count({ where: { closedAt: null, expiresAt: { lt: new Date() } } })).toBe(
    0,
  );
  // As after a crash between playing a batch and noting it.
  company.memory.change(({ history }) => (history.played = 0));
  startTraffic(platform, TOTAL);
  await expect.poll(async () => (await demo.controls.history.query()).played).toBe(TOTAL);

  const past = { origin: 'example', clockOffsetMs: { gt: 0 } };
  await expect.poll(() => platform.db.run.count({ where: { ...past, endedAt: { not: null } } })).toBe(TOTAL);
  const runs = await platform.db.run.findMany({ where: past, orderBy: { createdAt: 'asc' } });
  expect(runs).toHaveLength(TOTAL);
  expect(Date.now() - runs[0].endedAt.getTime()).toBeGreaterThan(HISTORY_MS / 2);
  expect(await platform.db.vote.count()).toBeGreaterThan(0);
  expect([await platform.db.memoryItem.count(), await platform.db.memoryRead.count()]).toEqual([3, 2]);

  const waiting = () => platform.db.run.count({ where: { origin: 'example', status: 'waiting_review' } });
  await expect.poll(waiting).toBeGreaterThanOrEqual(STOCK);
  await stockQueue(stage);
  expect((await demo.as('requester').api.runs.get.query({ id: own.id })).status).toBe('waiting_review');
  expect(await demo.controls.refunds.query({ orderId: 'ORD-1003' })).toEqual([]);
});

test('each example candidate opens with one change, and leaves the live release as it is', async () => {
  const { releases } = demo.as('operator').api;
  for (const { key, name } of await demo.controls.candidates.query()) {
    await demo.controls.openCandidate.mutate({ key });
    const { live, candidate } = await releases.status.query();
    expect(candidate).toMatchObject({ name, changes: [{ key: 'daily-work' }] });
    await releases.rollBack.mutate({ to: live, reason: 'Tried' });
  }
});
