import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { readPayloads } from '../evidence/payloads';
import { restClient } from '../testing/rest';
import { APPROVE, REFUND, REJECT, decide, noticesOf, useDesks } from '../testing/reviews';
import { fanOf } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { approvalStands } from './people/authority';
import { decide as decideAs } from './decide';
import { raceTests } from './testing/races';

const box = useSignalbox();
const newDesk = useDesks(box);
const rowOf = (id) => box.platform.db.review.findUnique({ where: { id }, include: { votes: true } });
const edit = (item, data) => ({
  action: 'edit',
  code: 'wrong_amount',
  input: { text: item.call.input.text, data: { ...item.call.input.data, ...data } },
});
const decisionsOf = async (as) =>
  (await as.api.reviews.myDecisions.query({})).items.map((row) => [
    /Amount.*?: (\d+)/.exec(row.preview)[1],
    row.execution,
  ]);
const TWO = { routing: [{ name: 'Large', when: 'args.amount > 500', approvers: 2 }] };

describe('one approver', () => {
  it('holds a tier 3 call until it is approved, then sends it once and tells the requester', async () => {
    const desk = await newDesk();
    const { runId, run, orderId } = await desk.refund();
    expect([run.status, desk.agent.calls.length]).toEqual(['waiting_review', 0]);

    const { item } = await desk.reviewer.api.reviews.next.mutate({});
    expect(item).toMatchObject({
      tier: 3,
      blocked: null,
      runId: null,
      call: { input: { data: { orderId, amount: 40 } } },
    });
    expect(item.headline).toMatch(/wants to run .* for requester/);
    expect(await decide(desk.reviewer, item.id)).toEqual({ id: item.id, outcome: 'approved', seed: null });

    const ended = await desk.ended(runId);
    expect(ended).toMatchObject({
      status: 'completed',
      reviews: [{ outcome: 'approved', decidedBy: ['reviewer'] }],
    });
    expect(desk.agent.calls.map((call) => call.data)).toEqual([{ orderId, amount: 40 }]);
    expect(await noticesOf(desk.requester)).toMatchObject([{ kind: 'outcome', path: `/runs/${runId}` }]);
    expect((await desk.reviewer.api.reviews.myDecisions.query({})).items).toMatchObject([
      { action: 'approve', execution: 'executed' },
    ]);
  });

  it('leaves evidence of what was shown, the role then and the time taken, with no content in it', async () => {
    const desk = await newDesk();
    const { runId, id, orderId } = await desk.refund();
    await desk.reviewer.api.reviews.claim.mutate({ id });
    await box.platform.db.review.update({
      where: { id },
      data: { claimedAt: new Date(Date.now() - 42_000) },
    });
    await decide(desk.reviewer, id, { ...REJECT, note: 'Outside the window' });
    expect(await desk.ended(runId)).toMatchObject({
      status: 'refused',
      reviews: [{ reason: 'against_policy', note: 'Outside the window' }],
    });

    const lines = strFromU8(
      unzipSync((await box.admin.rest('GET', `/runs/${runId}/evidence`)).body)['events.jsonl'],
    );
    const events = lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ stream }) => stream === `review:${id}`);
    expect(events.map(({ type }) => type)).toEqual(['review.opened', 'review.voted', 'review.decided']);
    const [, vote] = events;
    expect(vote.actor).toMatchObject({ id: desk.reviewer.id, roles: ['reviewer'] });
    expect(vote.data.tookMs).toBeGreaterThanOrEqual(42_000);
    const shown = await readPayloads(box.platform.db, box.platform.keys, [vote.payloads.shown.id]);
    expect([...shown.values()]).toMatchObject([{ call: { input: { data: { orderId } } }, related: [] }]);
    expect(lines).not.toMatch(/ORD-|Outside the window/);
    expect(desk.agent.calls).toEqual([]);
  });

  it('gives each of two parallel calls its own proposal', async () => {
    const [desk, other] = [await newDesk(), await newDesk()];
    const plan = fanOf(desk.agent, other.agent);
    plan.steps[1].inputs = { orderId: { from: 'value', value: 'ORD-1' } };
    const { runId } = await desk.refund({ plan });
    await expect.poll(() => desk.listed()).toHaveLength(2);
    const { reviews } = await desk.requester.api.runs.get.query({ id: runId });
    const idOf = (stepId) => reviews.find((review) => review.stepId === stepId).id;
    await decide(desk.reviewer, idOf('s1'));
    await expect.poll(() => desk.agent.calls).toHaveLength(1);
    expect(other.agent.calls).toEqual([]);
    await decide(desk.reviewer, idOf('s2'));
    expect((await desk.ended(runId)).status).toBe('completed');
    expect([desk.agent.calls.length, other.agent.calls.length]).toEqual([1, 1]);
  });
});

describe('who may decide', () => {
  it('takes a person’s session over REST, and never a key of theirs', async () => {
    const desk = await newDesk();
    const { id, runId } = await desk.refund();
    const { secret } = await desk.reviewer.api.access.createKey.mutate({
      name: 'Script',
      roles: ['reviewer'],
    });
    const script = restClient(box.url, { authorization: `Bearer ${secret}` });
    const body = { choice: { action: 'approve' }, text: 'Why?' };
    for (const verb of ['claim', 'decide', 'escalate', 'ask'])
      expect((await script('POST', `/reviews/${id}/${verb}`, body)).status).toBe(403);
    expect(await rowOf(id)).toMatchObject({ state: 'open', votes: [] });
    expect((await desk.reviewer.rest('POST', `/reviews/${id}/decide`, body)).body.outcome).toBe('approved');
    expect((await desk.ended(runId)).status).toBe('completed');
  });

  it('refuses a key, the requester, the maker of the key that asked, and another team', async () => {
    const desk = await newDesk();
    const own = await desk.refund({ as: desk.lead });
    await expect(decide(box.admin, own.id)).rejects.toThrow(/never an API key/);
    await expect(decide(desk.lead, own.id)).rejects.toThrow(/your own request/);
    await expect(decide(desk.requester, own.id)).rejects.toThrow(/role does not allow/);
    await expect(decide(await box.person(['reviewer']), own.id)).rejects.toThrow(/no such item/);
    expect(await rowOf(own.id)).toMatchObject({ state: 'open', votes: [] });

    const { secret } = await desk.lead.api.access.createKey.mutate({ name: 'Script', roles: ['lead'] });
    const rest = restClient(box.url, { authorization: `Bearer ${secret}` });
    const plan = fanOf(desk.agent);
    const { body } = await rest('POST', '/runs', {
      request: 'Refund',
      input: { orderId: 'ORD-1', amount: 1 },
      plan,
    });
    const [{ id }] = (await box.settled(body.id)).reviews;
    await expect(decide(desk.lead, id)).rejects.toThrow(/your own request/);
  });

  it('checks authority and stop switches again before the call is sent', async () => {
    const desk = await newDesk();
    const first = await desk.refund();
    await desk.requester.api.runs.pause.mutate({ id: first.runId });
    await decide(desk.reviewer, first.id);
    const stop = await box.admin.api.policy.setStop.mutate({
      scope: 'agent',
      targetId: desk.agent.id,
      reason: 'Drill',
    });
    await desk.requester.api.runs.resume.mutate({ id: first.runId });
    expect((await desk.ended(first.runId)).reason).toBe('stopped');
    await box.admin.api.policy.liftStop.mutate(stop);
    expect(desk.agent.calls).toEqual([]);
    expect((await desk.reviewer.api.reviews.myDecisions.query({})).items[0].execution).toBe('not_executed');

    expect(await approvalStands(box.platform, first.id)).toBe(true);
    await box.admin.api.access.changePerson.mutate({ id: desk.reviewer.id, roles: ['requester'] });
    expect(await approvalStands(box.platform, first.id)).toBe(false);
  });

  it('does not send a call whose approval has lapsed', async () => {
    const desk = await newDesk({ queue: { approvalValidMinutes: 1 } });
    const { runId, id } = await desk.refund();
    await decideAs({ ...desk.reviewer.caller, clockOffsetMs: 120_000 }, { id, revision: 1, choice: APPROVE });
    expect((await desk.ended(runId)).reason).toBe('approval_expired');
    expect(desk.agent.calls).toEqual([]);
  });

  it('approves in bulk below tier 3 only', async () => {
    const risky = await newDesk();
    const { id } = await risky.refund();
    await expect(risky.reviewer.api.reviews.approveMany.mutate({ ids: [id] })).rejects.toThrow(
      /one at a time/,
    );

    const desk = await newDesk({
      agent: { riskTier: 2 },
      rules: { routing: [{ name: 'All', when: 'true', hold: true }] },
    });
    const held = [await desk.refund(), await desk.refund()];
    const { items } = await desk.reviewer.api.reviews.approveMany.mutate({ ids: held.map((one) => one.id) });
    expect(items.map((item) => item.outcome)).toEqual(['approved', 'approved']);
    await expect.poll(() => desk.agent.calls).toHaveLength(2);
  });
});

describe('an edit', () => {
  it('replaces the proposal, keeps its types and drops the words that quote the old amount', async () => {
    const desk = await newDesk();
    const { runId, id, orderId } = await desk.refund({ amount: 400 });
    const item = await desk.reviewer.api.reviews.get.query({ id });
    expect((await decide(desk.reviewer, id, edit(item, { amount: 39.5 }))).outcome).toBe('edited');
    expect((await desk.ended(runId)).status).toBe('completed');
    expect(desk.agent.calls).toMatchObject([
      { data: { orderId, amount: 39.5 }, text: expect.not.stringContaining('400') },
    ]);
    const { call } = await desk.reviewer.api.reviews.get.query({ id });
    expect([call.proposed.data.amount, call.input.data.amount]).toEqual([400, 39.5]);
  });

  it('passes the contract and the requester’s bindings again, and changes nothing when refused', async () => {
    const skill = `refund-${Date.now()}`;
    const desk = await newDesk({ agent: { skill, skills: { [skill]: { bindings: { orderId: 'order' } } } } });
    const as = await desk.person('requester', { attributes: { order: 'ORD-7' } });
    const { id } = await desk.refund({ as, orderId: 'ORD-7' });
    const item = await desk.reviewer.api.reviews.get.query({ id });
    for (const [data, message] of [
      [{ amount: '12' }, /amount must be number/],
      [{ amount: 9000 }, /amount must be <= 5000/],
      [{ orderId: 'ORD-8' }, /requester’s own records/],
      [{ iban: 'X' }, /no argument called iban/],
      [{}, /Nothing was changed/],
    ]) {
      await expect(decide(desk.reviewer, id, edit(item, data))).rejects.toThrow(message);
    }
    expect(await rowOf(id)).toMatchObject({ state: 'open', revision: 1, votes: [] });
  });

  it('meets the routing rules again, so raising an amount calls for the second approver', async () => {
    const desk = await newDesk({ rules: TWO });
    const { runId, id } = await desk.refund({ amount: 40 });
    const item = await desk.reviewer.api.reviews.get.query({ id });
    expect((await decide(desk.reviewer, id, edit(item, { amount: 900 }))).outcome).toBeNull();
    await expect(decide(desk.lead, id)).rejects.toThrow(/edited this item since/);
    expect((await decide(desk.lead, id, APPROVE, 2)).outcome).toBe('edited');
    await desk.ended(runId);
    expect(desk.agent.calls.map((call) => call.data.amount)).toEqual([900]);
  });
});

describe('two approvers', () => {
  it('needs two people, hides the first vote and keeps the count it opened with', async () => {
    const desk = await newDesk({ rules: TWO });
    const { runId, id } = await desk.refund({ amount: 900 });
    await desk.saveRules({});
    const lookOf = async ({ api }) => [
      await api.reviews.get.query({ id }),
      await api.reviews.list.query({}),
      await api.reviews.assignees.query({ id }),
      await api.oversight.decisions.query({}),
      (await api.oversight.figures.query({})).reviewers,
      (await api.runs.get.query({ id: runId })).reviews,
    ];
    const before = await lookOf(desk.lead);
    expect((await decide(desk.reviewer, id, { ...APPROVE, note: 'Fine by me' })).outcome).toBeNull();
    expect(await lookOf(desk.lead)).toEqual(before);
    await expect(decide(desk.reviewer, id)).rejects.toThrow(/had your say/);
    expect(await desk.listed(desk.reviewer, 'workable')).toEqual([]);
    expect(desk.agent.calls).toEqual([]);

    expect((await decide(desk.lead, id)).outcome).toBe('approved');
    expect((await desk.ended(runId)).reviews[0].decidedBy.sort()).toEqual(['lead', 'reviewer']);
    expect(desk.agent.calls).toHaveLength(1);
  });

  it('voids the first vote when the second person edits', async () => {
    const desk = await newDesk({ rules: TWO });
    const { runId, id } = await desk.refund({ amount: 900 });
    await decide(desk.reviewer, id);
    const item = await desk.lead.api.reviews.get.query({ id });
    expect((await decide(desk.lead, id, edit(item, { amount: 90 }))).outcome).toBeNull();
    expect(await desk.listed(desk.reviewer, 'workable')).toHaveLength(1);
    await decide(desk.reviewer, id, APPROVE, 2);
    await desk.ended(runId);
    expect(desk.agent.calls.map((call) => call.data.amount)).toEqual([90]);
    expect(await decisionsOf(desk.reviewer)).toEqual([
      ['90', 'executed'],
      ['900', 'voided'],
    ]);
  });

  it('lists an edit that was edited in turn with its own amount, under the contract’s title', async () => {
    const properties = { ...REFUND.properties, amount: { type: 'number', title: 'Amount (USD)' } };
    const desk = await newDesk({ rules: TWO, agent: { input: { ...REFUND, properties } } });
    const { id } = await desk.refund({ amount: 900 });
    const item = await desk.lead.api.reviews.get.query({ id });
    expect(item.preview).toContain('Amount (USD): 900');
    await decide(desk.reviewer, id, edit(item, { amount: 800 }));
    await decide(desk.lead, id, edit(item, { amount: 700 }), 2);
    expect(await decisionsOf(desk.reviewer)).toEqual([['800', 'voided']]);
    expect(await decisionsOf(desk.lead)).toEqual([['700', 'awaiting_others']]);
  });

  it('does not count a vote whose voter has since been disabled', async () => {
    const desk = await newDesk({ rules: TWO });
    const { runId, id } = await desk.refund({ amount: 900 });
    await decide(desk.reviewer, id);
    await box.admin.api.access.changePerson.mutate({ id: desk.reviewer.id, disabled: true });
    expect((await decide(desk.lead, id)).outcome).toBeNull();
    await decide(await desk.person('reviewer'), id);
    expect((await desk.ended(runId)).status).toBe('completed');
  });
});

describe('races', () => raceTests(box, { newDesk, rowOf, TWO }));
