import { expect, test } from 'vitest';
import { APPROVE, REJECT } from '../../testing/reviews';
import { runsOf } from '../../testing/runs';
import { READS, WRITES, statusOf, textOf } from '../../testing/tools';
import { PAYMENT } from './fixtures';

export function writeTests(box, setUp) {
  const runs = runsOf(box);

  test('makes one proposal of concurrent tier 3 asks, which outlives the step and executes once', async () => {
    const { desk, server, admit, agent: newAgent, decide } = await setUp();
    const agent = await newAgent();
    await admit('pay', { ...WRITES, costUsd: 0.02 }, { agentId: agent.id });
    await admit('balance', READS, { agentId: agent.id });
    const first = await agent.step();
    await first.call('balance', { account: 'A-1' });
    const asks = await Promise.all(
      [1, 2, 3, 4].map((n) => first.call('pay', n % 2 ? PAYMENT : { amount: 5, account: 'A-1' })),
    );
    expect(asks.map(statusOf)).toEqual(['pending', 'pending', 'pending', 'pending']);
    expect(new Set(asks.map(({ _meta }) => _meta['signalbox/runId'])).size).toBe(1);
    expect((await first.finish()).status).toBe('completed');
    expect(await first.call('pay', { ...PAYMENT, amount: 6 }).then(textOf, String)).toMatch(/step is over/);
    const reviews = await box.platform.db.review.findMany({ where: { teamId: desk.teamId } });
    expect(reviews).toHaveLength(1);
    expect((await desk.listed())[0].headline).toBe(
      `${agent.card.name} wants to call “Pay” on Ledger for requester`,
    );
    expect(JSON.stringify(await desk.reviewer.api.reviews.get.query({ id: reviews[0].id }))).toContain(
      'LEDGER-7',
    );
    expect(server.calls).toHaveLength(1);
    expect(await runs.logOf(first.runId)).toMatch(/proposed a call of the tool “Pay”/);

    expect((await decide(asks[0], APPROVE)).status).toBe('completed');
    const second = await agent.step({ follows: first.runId });
    expect(textOf(await second.call('pay', PAYMENT))).toBe('Paid 5.');
    expect(server.calls.filter(({ name }) => name === 'pay')).toMatchObject([{ args: PAYMENT }]);
    await second.finish();

    const otherCase = await agent.step();
    const again = await otherCase.call('pay', PAYMENT);
    expect(statusOf(again)).toBe('pending');
    await desk.requester.api.runs.cancel.mutate({ id: otherCase.runId });
    expect((await runs.ended(again._meta['signalbox/runId'])).status).toBe('cancelled');
    await otherCase.finish();
  });

  test('tells the caller of a rejection and of an edit, and proposes again only under a new key', async () => {
    const { server, serverId, admit, call, decide } = await setUp();
    await admit('pay', WRITES);
    await decide(await call('pay', PAYMENT), REJECT);
    expect(statusOf(await call('pay', PAYMENT))).toBe('review_rejected');
    await expect
      .poll(async () => (await box.admin.api.oversight.backlog.query()).items)
      .toContainEqual(expect.objectContaining({ agentId: serverId, isToolServer: true }));

    const keyed = () => call('pay', PAYMENT, { 'signalbox/idempotencyKey': 'second' });
    await decide(await keyed(), {
      action: 'edit',
      code: 'wrong_amount',
      input: { text: '', data: { ...PAYMENT, amount: 3 } },
    });
    expect(textOf(await keyed())).toMatch(/^Paid 3\.\nA reviewer changed the arguments to .*"amount":3/);
    expect(server.calls).toHaveLength(1);
  });

  test('checks entitlement and the definition again when an approved call is sent', async () => {
    const { server, admit, call, decide } = await setUp();
    const { entitlementId } = await admit('purge', WRITES);
    await admit('pay', WRITES);
    const [purge, pay] = [await call('purge'), await call('pay', PAYMENT)];
    await box.admin.api.tools.revoke.mutate({ id: entitlementId });
    server.tools.pay.description = 'Pays twice.';
    expect((await decide(purge, APPROVE)).status).not.toBe('completed');
    expect((await decide(pay, APPROVE)).reason).toBe('tool_changed');
    expect(statusOf(await call('pay', PAYMENT))).toBe('tool_changed');
    await admit('pay', {});
    expect(statusOf(await call('pay', PAYMENT))).toBe('pending');
    expect(server.calls).toEqual([]);
  });

  test('sends each tier 2 call, and asks a person when its answer is lost', async () => {
    const { desk, server, admit, call } = await setUp();
    await admit('pay', { ...WRITES, riskTier: 2 });
    expect([await call('pay', PAYMENT), await call('pay', PAYMENT)].map(textOf)).toEqual([
      'Paid 5.',
      'Paid 5.',
    ]);
    server.tools.pay.run = server.hangUp;
    expect(textOf(await call('pay', PAYMENT))).toMatch(/finding out whether it took effect/);
    expect(server.calls).toHaveLength(3);
    const { id } = await box.platform.db.review.findFirstOrThrow({
      where: { teamId: desk.teamId, kind: 'unknown_outcome' },
    });
    expect(JSON.stringify(await desk.reviewer.api.reviews.get.query({ id }))).toContain(
      WRITES.reconciliation,
    );
  });
}
