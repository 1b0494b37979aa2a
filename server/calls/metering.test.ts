import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { sweepHolds } from '../budget/sweep';
import { chainOf, object, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { closeCall, reserveCall } from './metering';

const box = useSignalbox();
const skill = useSkills(box);

/** A run of a use case of its own, which has a daily budget. */
async function runUnder(limitMicros) {
  const { platform } = box;
  const useCaseKey = `case-${randomUUID()}`;
  const { id } = await platform.db.budget.create({
    data: {
      scope: 'use_case',
      targetId: useCaseKey,
      period: 'day',
      zone: 'Asia/Kolkata',
      limitMicros,
      warnPercent: 80,
    },
  });
  platform.bus.publish('budgets');
  const { principal } = box.admin.caller;
  return {
    run: { platform, principal, runId: randomUUID(), envelope: { useCaseKey }, now: Date.now() },
    async totals() {
      const account = await platform.db.account.findFirst({ where: { id: { contains: id } } });
      return { spent: Number(account.micros), held: Number(account.heldMicros) };
    },
  };
}
const callOf = (reservedMicros) => ({
  key: randomUUID(),
  attempt: 1,
  stepId: 's',
  agentId: randomUUID(),
  timeoutMs: 1000,
  reservedMicros,
});

test('calls at the same moment cannot hold more than the budget, and the refusal says when it resets', async () => {
  const { run, totals } = await runUnder(1000);
  const answers = await Promise.all(Array.from({ length: 50 }, () => reserveCall(run, callOf(100))));
  expect(answers.filter((answer) => answer === null)).toHaveLength(10);
  expect(answers.at(-1)).toMatchObject({
    reason: 'over_budget',
    message: expect.stringMatching(
      /daily budget of the use case “Case-.*resets on .* at 00:00 Asia\/Kolkata/,
    ),
  });
  expect(await totals()).toEqual({ spent: 0, held: 1000 });
});

test('a call that is reserved twice and closed twice is counted once', async () => {
  const { run, totals } = await runUnder(1000);
  const call = callOf(900);
  expect(await reserveCall(run, call)).toBeNull();
  expect(await reserveCall(run, { ...call, reservedMicros: 800 })).toBeNull();
  expect(await totals()).toEqual({ spent: 0, held: 800 });
  const close = (costMicros) => closeCall(run, { ...call, settlement: { costMicros }, hadAllowance: true });
  await Promise.all([close(300), close(300)]);
  expect(await close(800)).toEqual({ meteredMicros: 0, tokens: 0, fallback: false });
  expect(await totals()).toEqual({ spent: 300, held: 0 });
});

test('the hold of a call that was never recorded is released', async () => {
  const { run, totals } = await runUnder(1000);
  await reserveCall(run, callOf(900));
  await sweepHolds(box.platform);
  expect(await totals()).toEqual({ spent: 0, held: 900 });
  await box.platform.db.hold.updateMany({ where: { runId: run.runId }, data: { expiresAt: new Date(0) } });
  await sweepHolds(box.platform);
  expect(await totals()).toEqual({ spent: 0, held: 0 });
});

test('a run that waits keeps no hold for a call that its lost driver never sent', async () => {
  const agent = await skill(() => 'done', { input: object({ orderId: { type: 'string' } }) });
  const { id, status } = await runsOf(box).run(chainOf(agent));
  expect(status).toBe('waiting_input');
  const { run, totals } = await runUnder(1000);
  await reserveCall({ ...run, runId: id }, callOf(900));
  await sweepHolds(box.platform);
  expect(await totals()).toEqual({ spent: 0, held: 0 });
});
