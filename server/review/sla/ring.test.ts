import { describe, expect, it } from 'vitest';
import { start } from '../../main';
import { loadConfig } from '../../platform/config';
import { openPlatform } from '../../platform/platform';
import { registerTestAgent } from '../../testing/agents';
import { age, decide, noticesOf, passTime, useDesks } from '../../testing/reviews';
import { startSignalbox, useSignalbox } from '../../testing/signalbox';
import { checkStaffing } from '../queues/unstaffed';

const box = useSignalbox();
const newDesk = useDesks(box);
const kindsOf = async (as) => (await noticesOf(as)).map(({ kind }) => kind).reverse();

describe('an item that nobody decides', () => {
  it('warns, breaches, climbs the chain and expires, and is never approved', async () => {
    const manager = await box.person(['reviewer']);
    const desk = await newDesk({
      queue: {
        targetMinutes: { normal: 100 },
        escalation: [{ afterMinutes: 30, personIds: [manager.id] }],
        expireAfterMinutes: 60,
      },
    });
    const { id, runId } = await desk.refund();
    await passTime(box.platform, id, 70);
    expect(await kindsOf(desk.reviewer)).toEqual(['opened']);
    await passTime(box.platform, id, 10);
    expect(await kindsOf(desk.reviewer)).toEqual(['opened', 'warning']);
    await passTime(box.platform, id, 25);
    expect(await kindsOf(desk.reviewer)).toEqual(['opened', 'warning', 'breach']);
    expect(await desk.listed(manager)).toEqual([]);
    await passTime(box.platform, id, 30);
    expect(await noticesOf(manager)).toMatchObject([{ kind: 'escalation', path: `/queue?item=${id}` }]);
    expect(await desk.listed(manager, 'workable')).toHaveLength(1);

    await passTime(box.platform, id, 30);
    expect(await desk.ended(runId)).toMatchObject({ status: 'expired', reason: 'review_expired' });
    await expect(decide(manager, id)).rejects.toThrow(/expired/);
    expect([await kindsOf(desk.requester), (await kindsOf(desk.lead)).at(-1), desk.agent.calls]).toEqual([
      ['outcome'],
      'expiry',
      [],
    ]);
    expect((await desk.lead.api.oversight.figures.query({})).total).toMatchObject({
      expired: 1,
      sla: { count: 0, total: 1 },
    });
  });

  it('expires on time though a reviewer holds it and keeps renewing the lease', async () => {
    const desk = await newDesk({ queue: { targetMinutes: { normal: 100 }, expireAfterMinutes: 60 } });
    const { id, runId } = await desk.refund();
    const claim = () => desk.reviewer.api.reviews.claim.mutate({ id });
    await claim();
    await passTime(box.platform, id, 150);
    await claim();
    await passTime(box.platform, id, 11);
    expect(await desk.ended(runId)).toMatchObject({ status: 'expired', reason: 'review_expired' });
    await expect(claim()).rejects.toThrow(/expired/);
    await expect(decide(desk.reviewer, id)).rejects.toThrow(/expired/);
    expect([await desk.listed(desk.reviewer), desk.agent.calls]).toEqual([[], []]);
  });

  it('refuses a chain that is out of order or names someone who cannot review', async () => {
    const desk = await newDesk();
    const step = (afterMinutes, { id } = desk.lead) => ({ afterMinutes, personIds: [id] });
    await expect(desk.saveQueue({ escalation: [step(60), step(30)] })).rejects.toThrow(
      /after the one before/,
    );
    await expect(desk.saveQueue({ escalation: [step(5, desk.requester)] })).rejects.toThrow(
      /active reviewer/,
    );
    await expect(
      desk.saveQueue({
        calendar: { zone: 'Mars/Olympus', hours: [{ days: [1], from: '09:00', to: '17:00' }] },
      }),
    ).rejects.toThrow(/time zone/);
  });
});

it('alerts the leads once when a queue loses its last reviewer', async () => {
  const desk = await newDesk();
  const { runId } = await desk.refund();
  const until = new Date(Date.now() + 3600_000).toISOString();
  for (const { api } of [desk.reviewer, desk.lead]) await api.reviews.setAway.mutate({ until });
  await checkStaffing(box.platform);
  await checkStaffing(box.platform);
  expect(await kindsOf(desk.lead)).toEqual(['opened', 'unstaffed']);
  expect((await desk.lead.api.oversight.figures.query({})).total.unstaffed).toBe(1);
  expect((await desk.requester.api.runs.get.query({ id: runId })).reviews).toMatchObject([
    { reviewable: false, staffingProblem: expect.stringMatching(/away/) },
  ]);
});

it('tells a lone admin that nobody else can approve, and rings what fell due while it was stopped', async ({
  onTestFinished,
}) => {
  const lone = await startSignalbox();
  const agent = await registerTestAgent(lone.admin.rest, {}, { riskTier: 3 });
  onTestFinished(async () => {
    await Promise.all([agent.stop(), lone.stop()]);
  });
  const admin = await lone.person(['admin']);
  const { id: runId } = await admin.api.runs.start.mutate({
    request: 'Do it',
    plan: { steps: [{ id: 's', capability: 'echo' }] },
  });
  const [review] = (await lone.settled(runId)).reviews;
  const plainly = expect.stringMatching(/^Nobody else can approve this.*add a second person/);
  expect(review).toMatchObject({ reviewable: false, staffingProblem: plainly });
  expect(await noticesOf(admin)).toContainEqual(
    expect.objectContaining({ text: plainly, path: `/runs/${runId}` }),
  );
  expect(await admin.api.reviews.get.query({ id: review.id })).toMatchObject({
    staffingProblem: plainly,
    blocked: expect.stringMatching(/own request/),
  });

  // A bare platform rings no alarms, so the time can be moved with nothing watching.
  await lone.platform.closers.close();
  const idle = await openPlatform(loadConfig(lone.environment));
  await age(idle, review.id, 6 * 1440);
  await idle.closers.close();
  const restarted = await start(loadConfig(lone.environment), { console: false });
  onTestFinished(() => restarted.closers.close());
  await expect
    .poll(async () => (await restarted.db.run.findUnique({ where: { id: runId } })).reason)
    .toBe('review_expired');
  expect(agent.calls).toEqual([]);
});
