import { describe, expect, it } from 'vitest';
import { APPROVE, REJECT, decide, noticesOf, useDesks } from '../testing/reviews';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();
const newDesk = useDesks(box);
const kindsOf = async (as) => (await noticesOf(as)).map(({ kind }) => kind);

describe('leases', () => {
  it('keep others off an item until they are released or run out', async () => {
    const { reviewer, lead, ...desk } = await newDesk();
    const { id } = await desk.refund();
    await reviewer.api.reviews.claim.mutate({ id });
    await expect(lead.api.reviews.claim.mutate({ id })).rejects.toThrow(/Someone else is working/);
    await expect(decide(lead, id)).rejects.toThrow(/Someone else is working/);
    expect(await desk.listed(lead)).toMatchObject([{ holder: { name: 'reviewer', you: false } }]);

    await reviewer.api.reviews.release.mutate({ id });
    await lead.api.reviews.claim.mutate({ id });
    await box.platform.db.review.update({ where: { id }, data: { leaseUntil: new Date(Date.now() - 1000) } });
    expect((await reviewer.api.reviews.next.mutate({})).item.id).toBe(id);
  });

  it('give people who ask at once different items, the most urgent first, and one each', async () => {
    const desk = await newDesk({
      rules: { routing: [{ name: 'Large', when: 'args.amount > 500', priority: 'urgent' }] },
    });
    const items = [
      await desk.refund(),
      await desk.refund(),
      await desk.refund(),
      await desk.refund({ amount: 900 }),
    ];
    expect((await desk.reviewer.api.reviews.next.mutate({})).item.id).toBe(items[3].id);
    await desk.reviewer.api.reviews.claim.mutate({ id: items[0].id });
    expect(await desk.listed(desk.reviewer, 'mine')).toMatchObject([{ id: items[0].id }]);

    const people = await Promise.all([1, 2, 3, 4].map(() => desk.person('reviewer')));
    const got = await Promise.all(
      people.map(async ({ api }) => (await api.reviews.next.mutate({})).item?.id ?? null),
    );
    expect(got.sort()).toEqual([...items.slice(1).map(({ id }) => id), null].sort());
  });

  it('can be handed to a colleague, and go back when that person is away', async () => {
    const desk = await newDesk();
    const colleague = await desk.person('reviewer');
    const [{ id }, other] = [await desk.refund(), await desk.refund()];
    await desk.reviewer.api.reviews.reassign.mutate({ id, personId: colleague.id });
    await colleague.api.reviews.claim.mutate({ id });
    await colleague.api.reviews.claim.mutate({ id: other.id });
    expect(await desk.listed(colleague, 'mine')).toHaveLength(2);
    await expect(
      desk.reviewer.api.reviews.reassign.mutate({ id, personId: desk.reviewer.id }),
    ).rejects.toThrow(/Someone else/);

    await colleague.api.reviews.setAway.mutate({ until: new Date(Date.now() + 3600_000).toISOString() });
    expect(await desk.listed(desk.reviewer, 'workable')).toHaveLength(2);
    await expect(desk.lead.api.reviews.reassign.mutate({ id, personId: colleague.id })).rejects.toThrow(
      /away/,
    );
    await desk.refund();
    expect(await kindsOf(colleague)).toEqual(['assigned', 'opened', 'opened']);
  });
});

describe('an item', () => {
  it('is only for reviewers with the skills that its rule asks for', async () => {
    const desk = await newDesk({
      rules: { routing: [{ name: 'Money', when: 'tier == 3', skills: ['refunds'] }] },
    });
    const { id } = await desk.refund();
    expect(await desk.listed(desk.reviewer, 'workable')).toEqual([]);
    await expect(decide(desk.reviewer, id)).rejects.toThrow(/these skills: refunds/);
    await desk.lead.api.queues.changeReviewer.mutate({ id: desk.reviewer.id, skills: ['Refunds'] });
    expect(await desk.listed(desk.reviewer, 'workable')).toMatchObject([{ id, blocked: null }]);
  });

  it('goes to the teams that its queue names, and exists for no other', async () => {
    const finance = await newDesk();
    const desk = await newDesk({ queue: { teamIds: [finance.teamId] } });
    const { id } = await desk.refund();
    expect(await desk.listed(finance.reviewer)).toHaveLength(1);
    expect((await desk.reviewer.api.reviews.summary.query()).open).toBe(0);
    await expect(desk.reviewer.api.reviews.get.query({ id })).rejects.toThrow(/no such item/);
    expect((await desk.lead.api.oversight.figures.query({})).total.backlog).toBe(0);
    await expect(desk.lead.api.queues.save.mutate({ key: desk.key, name: 'Mine' })).rejects.toThrow(
      /no such queue/,
    );
    await expect(
      desk.lead.api.queues.save.mutate({ key: 'general', name: 'Mine', teamIds: [desk.teamId] }),
    ).rejects.toThrow(/Only an admin/);
    const escalation = [{ afterMinutes: 0, personIds: [desk.lead.id] }];
    await expect(
      desk.lead.api.queues.save.mutate({ key: 'general', name: 'Mine', escalation }),
    ).rejects.toThrow(/Only an admin/);
  });

  it('shows earlier and pending actions on its order, those that a rule cleared too, and warns of a duplicate', async () => {
    const desk = await newDesk({ rules: { eligibility: [{ name: 'Small', when: 'args.amount < 10' }] } });
    const { orderId } = await desk.refund({ amount: 5 });
    await decide(desk.reviewer, (await desk.refund({ orderId, amount: 70 })).id, REJECT);
    await desk.refund({ orderId, amount: 40 });
    await desk.refund({ amount: 40 });
    const { id } = await desk.refund({ input: { orderId, amount: 40, reason: 'It was scratched' } });
    const related = async () =>
      (await desk.reviewer.api.reviews.get.query({ id })).related.map((one) => [
        one.status,
        one.input.data.amount,
        one.duplicate,
      ]);
    await expect.poll(related).toEqual([
      ['pending', 40, true],
      ['rejected', 70, false],
      ['unreviewed', 5, false],
    ]);
  });

  it('carries a question to the requester and their reply back, and keeps comments from them', async () => {
    const { reviewer, requester, ...desk } = await newDesk();
    const { id, runId } = await desk.refund();
    await expect(requester.api.reviews.reply.mutate({ id, text: 'Hurry' })).rejects.toThrow(
      /Nobody has asked/,
    );
    await reviewer.api.reviews.comment.mutate({ id, text: 'Looks odd' });
    await reviewer.api.reviews.ask.mutate({ id, text: 'Was it returned?' });
    expect((await reviewer.api.reviews.next.mutate({})).item).toBeNull();
    expect(await noticesOf(requester)).toMatchObject([{ kind: 'question', path: `/runs/${runId}` }]);
    expect((await requester.api.runs.get.query({ id: runId })).reviews).toMatchObject([
      { awaitingReply: true, thread: [{ text: 'Was it returned?' }] },
    ]);

    await expect(desk.lead.api.reviews.reply.mutate({ id, text: 'Yes' })).rejects.toThrow(/no such item/);
    await requester.api.reviews.reply.mutate({ id, text: 'Yes, on Monday' });
    expect((await kindsOf(reviewer))[0]).toBe('reply');
    expect((await reviewer.api.reviews.next.mutate({})).item.thread.map(({ kind }) => kind)).toEqual([
      'comment',
      'question',
      'reply',
    ]);
  });

  it('once escalated is for leads, and then for a second approver again', async () => {
    const desk = await newDesk({ rules: { routing: [{ name: 'Two', when: 'true', approvers: 2 }] } });
    const peer = await desk.person('reviewer');
    const { id } = await desk.refund();
    await expect(desk.lead.api.reviews.escalate.mutate({ id, text: 'Unsure' })).rejects.toThrow(
      /nobody to escalate/,
    );
    await desk.reviewer.api.reviews.escalate.mutate({ id, text: 'Above my limit' });
    await expect(decide(peer, id)).rejects.toThrow(/a lead decides/);
    expect((await kindsOf(desk.lead))[0]).toBe('escalation');
    expect((await decide(desk.lead, id)).outcome).toBeNull();
    expect((await decide(peer, id)).outcome).toBe('approved');
  });
});

describe('the other kinds of item', () => {
  it('a referral is answered, run again on a chosen agent, or closed', async () => {
    const desk = await newDesk({ agent: { riskTier: 1, input: undefined } });
    const refer = () => desk.refund({ text: 'Xylophone quandary zeppelin', plan: undefined, input: {} });
    const viewOf = ({ runId }) => desk.requester.api.runs.get.query({ id: runId });
    const [answered, rerun, closed] = [await refer(), await refer(), await refer()];
    await expect(decide(desk.reviewer, answered.id, APPROVE)).rejects.toThrow(/answer, rerun, close/);

    await decide(desk.reviewer, answered.id, { action: 'answer', note: 'Ask facilities.' });
    expect((await viewOf(answered)).reviews).toMatchObject([
      { outcome: 'answered', note: 'Ask facilities.' },
    ]);
    await expect(
      decide(desk.reviewer, rerun.id, { action: 'rerun', agentId: crypto.randomUUID() }),
    ).rejects.toThrow(/not an agent/);
    await decide(desk.reviewer, rerun.id, { action: 'rerun', agentId: desk.agent.id });
    await expect.poll(async () => (await viewOf(rerun)).followedById).not.toBeNull();
    expect(await desk.ended((await viewOf(rerun)).followedById)).toMatchObject({
      status: 'completed',
      caseId: rerun.run.caseId,
    });
    await decide(desk.reviewer, closed.id, { action: 'close' });
    expect(await kindsOf(desk.requester)).toEqual(['outcome', 'outcome', 'outcome']);
  });

  it.each([
    ['happened', 'completed'],
    ['did_not_happen', 'failed'],
  ])('an unknown outcome that %s ends its run as %s, with nothing sent again', async (action, status) => {
    const desk = await newDesk({ agent: { riskTier: 2, timeoutMs: 1000 } });
    desk.agent.handler = () => new Promise(() => {});
    const { id, runId } = await desk.refund();
    expect(await desk.reviewer.api.reviews.get.query({ id })).toMatchObject({
      kind: 'unknown_outcome',
      sentAt: expect.any(String),
      messageId: desk.agent.calls[0].messageId,
      related: [],
    });
    await decide(desk.reviewer, id, { action });
    expect([(await desk.ended(runId)).status, desk.agent.calls.length]).toEqual([status, 1]);
  });

  it('an unknown outcome shows how to check it, even when the owner wrote that afterwards', async () => {
    const desk = await newDesk({ agent: { riskTier: 2, timeoutMs: 1000 } });
    desk.agent.handler = () => new Promise(() => {});
    const { id, runId } = await desk.refund();
    const shown = async () => (await desk.reviewer.api.reviews.get.query({ id })).reconciliation;
    expect(await shown()).toBeNull();
    const { capabilityId } = await box.platform.db.call.findFirstOrThrow({ where: { runId } });
    await box.admin.api.releases.saveProcedure.mutate({ capabilityId, text: 'Look in the ledger.' });
    expect(await shown()).toBe('Look in the ledger.');
  });

  it('a request to widen a limit allows that one call', async () => {
    const desk = await newDesk({ useCase: { limits: { tierCeiling: 2, widenable: ['tierCeiling'] } } });
    const { id, runId } = await desk.refund();
    const item = await desk.reviewer.api.reviews.get.query({ id });
    expect(item).toMatchObject({ kind: 'widen', widening: { limit: 'tierCeiling', from: 2, to: 3 } });
    await decide(desk.reviewer, id, {
      action: 'edit',
      input: { ...item.call.input, data: { ...item.call.input.data, amount: 4 } },
    });
    expect((await desk.ended(runId)).status).toBe('completed');
    expect(desk.agent.calls.map((call) => call.data.amount)).toEqual([4]);
  });

  it('a run whose cost limit was widened shows the budget that it was granted', async () => {
    const limits = { costLimitMicros: 5000, widenable: ['costLimitMicros'] };
    const desk = await newDesk({ useCase: { limits }, agent: { costUsd: 0.011 } });
    const { id, runId, run } = await desk.refund();
    expect(run).toMatchObject({ budgetUsd: 0.005, raisedFromUsd: null });
    await decide(desk.reviewer, id);
    expect(await desk.ended(runId)).toMatchObject({
      spentUsd: 0.011,
      budgetUsd: 0.011,
      raisedFromUsd: 0.005,
    });
  });

  it('a sample is checked after the fact, and holds nothing up', async () => {
    const rules = {
      routing: [{ name: 'Check', when: 'true', sampleRate: 1 }],
      eligibility: [{ name: 'Small', when: 'args.amount < 50' }],
    };
    const desk = await newDesk({ rules });
    const { runId, run } = await desk.refund();
    expect(run.status).toBe('completed');
    const sent = await box.platform.db.event.findFirst({ where: { runId, type: 'call.sent' } });
    expect(sent.body.data.clearedBy).toBe('Small');
    const { item } = await desk.reviewer.api.reviews.next.mutate({});
    expect(item).toMatchObject({ kind: 'sample', priority: 'low', result: { text: 'Refunded.' } });
    await decide(desk.reviewer, item.id, REJECT);
    expect((await desk.lead.api.oversight.backlog.query()).items).toMatchObject([
      { agentId: desk.agent.id, rejected: 1 },
    ]);
    expect(desk.agent.calls).toHaveLength(1);
  });
});

describe('rules', () => {
  it('are refused with their cause when they cannot work', async () => {
    const desk = await newDesk();
    await expect(desk.saveRules({ routing: [{ name: 'Bad', when: 'amount > 5' }] })).rejects.toThrow(
      /“Bad” is not valid.*amount/,
    );
    await expect(
      desk.saveRules({ routing: [{ name: 'Lost', when: 'true', queue: 'nowhere' }] }),
    ).rejects.toThrow(/no queue/);
    const rules = { eligibility: [{ name: 'All', when: 'true' }] };
    await expect(desk.lead.api.queues.saveRules.mutate({ useCaseKey: desk.key, rules })).rejects.toThrow(
      /role does not allow/,
    );
    await expect(box.admin.api.queues.retire.mutate({ key: desk.key })).rejects.toThrow(/still send items/);
  });

  it('can be tried on past runs without being saved', async () => {
    const desk = await newDesk({
      lookup: (call) => ({ text: 'Found.', report: { confidence: call.text.includes('$12') ? 0.2 : 0.95 } }),
    });
    for (const [amount, choice] of [
      [10, APPROVE],
      [11, REJECT],
      [12, APPROVE],
      [900, APPROVE],
    ]) {
      const { id, runId } = await desk.refund({ amount });
      await decide(desk.reviewer, id, choice);
      await desk.ended(runId);
    }
    const eligibility = [{ name: 'Small', when: 'args.amount < 50 && confidence > 0.9' }];
    const trial = (rules) =>
      box.admin.api.queues.tryRules.mutate({
        useCaseKey: desk.key,
        rules: { defaultQueue: desk.key, ...rules },
      });
    expect(await trial({ eligibility })).toMatchObject({
      ...{
        runs: 4,
        calls: 8,
        changed: 2,
        clearedButFaulted: 1,
        rules: [{ name: 'Small', matched: 2, errors: 0 }],
      },
      ...{ before: { review: 4, cleared: 0, passes: 4 }, after: { review: 2, cleared: 2, passes: 4 } },
    });
    const typo = { routing: [{ name: 'Large', when: 'tier == 3 && args.amout > 500' }] };
    expect((await trial(typo)).rules).toEqual([{ name: 'Large', matched: 0, errors: 4 }]);
    expect((await desk.refund({ amount: 10 })).run.status).toBe('waiting_review');
  });
});

describe('oversight and feedback', () => {
  it('count what each reviewer did, and keep edits and rejections as cases', async () => {
    const { reviewer, lead, ...desk } = await newDesk({
      rules: { routing: [{ name: 'Large', when: 'args.amount > 500', approvers: 2 }] },
    });
    const [plain, edited, agreed, disputed] = [
      await desk.refund(),
      await desk.refund(),
      await desk.refund({ amount: 600 }),
      await desk.refund({ amount: 700 }),
    ];
    await desk.refund();
    await box.platform.db.review.update({
      where: { id: plain.id },
      data: { dueAt: new Date(Date.now() - 1000) },
    });
    await reviewer.api.reviews.claim.mutate({ id: plain.id });
    await reviewer.api.reviews.ask.mutate({ id: plain.id, text: 'Why?' });
    for (const { id } of [plain, agreed, disputed]) await decide(reviewer, id);
    const input = { text: 'Refund', data: { orderId: edited.orderId, amount: 4 } };
    await decide(reviewer, edited.id, {
      action: 'edit',
      code: 'wrong_amount',
      input,
      note: 'Only the “fee”\nis due',
    });
    await decide(lead, agreed.id);
    await decide(lead, disputed.id, REJECT);

    const { queues, reviewers, days } = await lead.api.oversight.figures.query({
      queueKey: desk.key,
      zone: 'Asia/Kolkata',
    });
    const of = (count, total) => ({ count, total });
    expect(queues).toMatchObject([
      {
        backlog: 1,
        decisions: 6,
        sla: of(3, 4),
        approve: of(4, 6),
        edit: of(1, 6),
        challenge: of(2, 6),
        agreement: of(1, 2),
      },
    ]);
    expect(reviewers.find(({ id }) => id === reviewer.id)).toMatchObject({
      approve: of(3, 4),
      challenge: of(1, 4),
      agreement: of(1, 2),
      medianReviewMs: expect.any(Number),
    });
    expect([
      days.length,
      days.reduce((sum, day) => sum + day.onTime, 0),
      days.reduce((sum, day) => sum + day.late, 0),
    ]).toEqual([30, 3, 1]);
    expect((await lead.api.oversight.decisions.query({ only: 'late' })).items).toMatchObject([
      { runId: plain.runId },
    ]);

    const actionsFor = async (agentId) =>
      (await lead.api.oversight.decisions.query({ agentId, reason: 'wrong_amount' })).items.map(
        ({ action }) => action,
      );
    expect([await actionsFor(desk.agent.id), await actionsFor(desk.teamId)]).toEqual([['edit'], []]);

    const { body } = await lead.rest('GET', '/feedback/export');
    expect(
      String(body)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      {
        label: 'edited',
        reason: 'wrong_amount',
        proposed: { data: { amount: 40 } },
        expected: input,
        note: 'Only the “fee”\nis due',
      },
      { label: 'rejected', reason: 'against_policy', proposed: { data: { amount: 700 } }, expected: null },
    ]);
    expect((await (await desk.person('auditor')).rest('GET', '/feedback/export')).status).toBe(403);
    await lead.api.oversight.resolveBacklog.mutate({ agentId: desk.agent.id, reason: 'wrong_amount' });
    expect((await lead.api.oversight.backlog.query()).items).toMatchObject([
      { reason: 'against_policy', open: 1 },
      { reason: 'wrong_amount', open: 0, edited: 1 },
    ]);
  });
});
