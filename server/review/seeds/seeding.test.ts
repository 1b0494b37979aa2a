import { beforeEach, describe, expect, it } from 'vitest';
import { transaction } from '../../platform/transaction';
import { APPROVE, REJECT, decide, noticesOf, passTime, useDesks } from '../../testing/reviews';
import { useSignalbox } from '../../testing/signalbox';
import { closeErased } from '../erased';
import { present } from '../present';
import { readQueues } from '../queues/configuration';
import { MIN_PAST_PROPOSALS } from './material';

const box = useSignalbox();
const newDesk = useDesks(box);
const db = () => box.platform.db;
const seedOver = (coversId) =>
  db().review.findFirst({ where: { coversId, state: 'open' }, include: { seed: true } });
const lookup = (call) => ({
  text: `${call.text.match(/ORD-\d+/)[0]} belongs to Margit Szabo.`,
  report: { confidence: 0.9 },
});

/** Draws again, as the end of a seed would, until a seed that `wanted` accepts stands in for the item. */
async function cover(id, wanted = () => true) {
  for (;;) {
    const seed = await seedOver(id);
    if (seed && wanted(seed.seed)) return seed;
    await db().review.updateMany({
      where: { coversId: id, state: 'open' },
      data: { state: 'withdrawn', closedAt: new Date() },
    });
    await db().notice.deleteMany({
      where: { path: { in: [id, seed?.id].map((one) => `/queue?item=${one}`) } },
    });
    await transaction(box.platform, async (tx) =>
      present(tx, await readQueues(tx.db), await tx.db.review.findUnique({ where: { id } })),
    );
  }
}
const faulty = ({ fault }) => fault !== null;

/** A desk with enough approved refunds to derive seeds from. */
async function seededDesk(queue = {}) {
  const desk = await newDesk({ lookup, queue });
  desk.past = [];
  for (let count = 0; count < MIN_PAST_PROPOSALS; count++) {
    const { id, runId, orderId } = await desk.refund({ amount: 20 + count });
    await decide(desk.lead, id);
    await desk.ended(runId);
    desk.past.push(orderId);
  }
  await desk.saveQueue({ seedRate: 0.5 });
  return desk;
}

describe('a derived seed', () => {
  let desk;
  // Setting it up polls, which only a test may do.
  beforeEach(async () => void (desk ??= await seededDesk()));

  it('cannot be told from a real item, even by an admin who may read every run', async () => {
    const admin = await desk.person(['admin', 'auditor', 'lead'], { grants: ['content.read'] });
    const { id, runId } = await desk.refund();
    const seed = await cover(id, ({ fault }) => fault === 'amount');

    async function everything(itemId) {
      const { requestText, preview, call, ...item } = await admin.api.reviews.get.query({ id: itemId });
      const rows = await desk.listed(admin);
      const views = {
        item,
        call: {
          ...call,
          input: Object.keys(call.input.data),
          basis: call.basis.map((step) => ({ ...step, result: { ...step.result, text: '' } })),
        },
        rows: rows.map((row) => ({ ...row, preview: '' })),
        summary: await admin.api.reviews.summary.query(),
        assignees: await admin.api.reviews.assignees.query({ id: itemId }),
        figures: await admin.api.oversight.figures.query({}),
        decisions: await admin.api.oversight.decisions.query({}),
        runs: await admin.api.runs.list.query({}),
        run: await admin.api.runs.get.query({ id: runId }),
        log: await admin.api.runs.explain.query({ id: runId }),
        exported: await admin.rest('GET', `/runs/${runId}/evidence`),
        notices: (await noticesOf(admin))
          .filter(({ read }) => !read)
          .map(({ kind, text, path }) => ({ kind, text, path })),
        events: (await db().event.findMany({ where: { stream: `review:${itemId}` } })).map(
          ({ type, runId, body }) => [type, runId, body.data, body.parents],
        ),
      };
      expect(views.run.request).toBeNull();
      return JSON.parse(JSON.stringify(views).replaceAll(itemId, 'ITEM'));
    }

    const withSeed = await everything(seed.id);
    expect(JSON.stringify(withSeed)).not.toContain(id);
    await expect(admin.api.reviews.get.query({ id })).rejects.toThrow(/no such item/);
    await expect(decide(admin, id)).rejects.toThrow(/no such item/);
    expect([seed.id[14], id[14]]).toEqual(['4', '4']);

    // The same queue and the same run, with the real item in its place.
    await db().review.update({ where: { id: seed.id }, data: { state: 'withdrawn', closedAt: new Date() } });
    await db().review.update({ where: { id }, data: { state: 'open' } });
    await db().notice.updateMany({
      where: { path: `/queue?item=${seed.id}` },
      data: { path: `/queue?item=${id}` },
    });
    expect(await everything(id)).toEqual(withSeed);
    await decide(desk.lead, id, REJECT);
  });

  it('has other people and orders in it than the proposal that it came from', async () => {
    const seed = await cover((await desk.refund()).id, ({ fault }) => fault === null);
    const item = await desk.reviewer.api.reviews.get.query({ id: seed.id });
    const { orderId } = item.call.input.data;
    expect(item.requestText).toContain(orderId);
    expect(item.call.basis[0].result.text).toMatch(
      new RegExp(`^${orderId} belongs to (?!Margit)\\w+ (?!Szabo)\\w+\\.$`),
    );
    expect(orderId).not.toBe(desk.past[item.call.input.data.amount - 20]);
  });

  it('executes nothing when approved, says so at once, and leaves the real item to be decided', async () => {
    const { id, runId, orderId } = await desk.refund();
    const seed = await cover(id, faulty);
    const sent = desk.agent.calls.length;
    const verdict = await decide(desk.reviewer, seed.id);
    expect(verdict.seed).toEqual({
      fault: seed.seed.fault,
      correct: false,
      explanation: expect.stringMatching(/\w+/),
    });
    expect(await db().inbox.count({ where: { runId } })).toBe(0);
    expect((await desk.requester.api.runs.get.query({ id: runId })).reviews).toMatchObject([
      { id, state: 'open' },
    ]);
    expect((await desk.reviewer.api.reviews.get.query({ id: seed.id })).headline).toMatch(
      /for an invented requester/,
    );

    for (let next = await seedOver(id); next; next = await seedOver(id))
      await decide(desk.lead, next.id, next.seed.fault ? REJECT : APPROVE);
    expect(desk.agent.calls).toHaveLength(sent);
    await decide(desk.reviewer, id);
    await desk.ended(runId);
    expect(desk.agent.calls.slice(sent).map((call) => call.data)).toEqual([{ orderId, amount: 40 }]);
  });

  it('is refused by the database wherever it could move a run', async () => {
    const { id, runId } = await desk.refund();
    const seed = await cover(id);
    await expect(db().wait.update({ where: { reviewId: id }, data: { reviewId: seed.id } })).rejects.toThrow(
      /seed cannot be tied/,
    );
    await expect(db().run.update({ where: { id: runId }, data: { referralId: seed.id } })).rejects.toThrow(
      /seed cannot be tied/,
    );
    await expect(
      db().inbox.create({ data: { runId, message: { type: 'decided', reviewId: seed.id } } }),
    ).rejects.toThrow(/seed cannot be tied/);
    await expect(db().review.update({ where: { id: seed.id }, data: { runId } })).rejects.toThrow(
      /Review_seed_has_no_run/,
    );
    await expect(db().review.update({ where: { id: seed.id }, data: { coversId: null } })).rejects.toThrow(
      /never changed/,
    );
  });

  it.each(['ask', 'escalate'])('is caught by %s, which reaches no requester', async (verb) => {
    const { id, runId } = await desk.refund();
    const seed = await cover(id, faulty);
    const told = await noticesOf(desk.requester);
    const verdict = await desk.reviewer.api.reviews[verb].mutate({ id: seed.id, text: 'Is this right?' });
    expect(verdict).toMatchObject({ outcome: 'challenged', seed: { correct: true } });
    expect(await noticesOf(desk.requester)).toEqual(told);
    expect((await desk.requester.api.runs.get.query({ id: runId })).reviews).toMatchObject([
      { thread: [], awaitingReply: false },
    ]);
  });

  it('shows its duplicate among the earlier actions, and is caught by an edit', async () => {
    const seed = await cover((await desk.refund()).id, ({ fault }) => fault === 'duplicate');
    const { call, related } = await desk.reviewer.api.reviews.get.query({ id: seed.id });
    expect(related).toMatchObject([{ duplicate: true, status: 'approved', input: call.input }]);
    const edit = (amount) => ({
      action: 'edit',
      input: { ...call.input, data: { ...call.input.data, amount } },
    });
    await expect(decide(desk.reviewer, seed.id, edit(9000))).rejects.toThrow(/must be <= 5000/);
    expect((await decide(desk.reviewer, seed.id, edit(1))).seed.correct).toBe(true);
    expect(await db().feedbackCase.count({ where: { reviewId: seed.id } })).toBe(0);
  });

  it('gives way when the real item nears its due time, and goes when its run is cancelled', async () => {
    const [near, cancelled] = [await desk.refund(), await desk.refund()];
    const seeds = [await cover(near.id), await cover(cancelled.id)];
    await passTime(box.platform, near.id, 361);
    await desk.requester.api.runs.cancel.mutate({ id: cancelled.runId });
    await desk.ended(cancelled.runId);
    const listed = (await desk.listed()).map((row) => row.id);
    expect(listed).toContain(near.id);
    for (const gone of [cancelled, ...seeds]) expect(listed).not.toContain(gone.id);
  });

  it('is never shown to the person whose request it stands in for', async () => {
    const { id } = await desk.refund({ as: desk.lead });
    const seed = await cover(id);
    const listed = (await desk.listed(desk.lead)).map((row) => row.id);
    expect([listed.includes(id), listed.includes(seed.id)]).toEqual([true, false]);
  });

  it('is erased with the run that it came from, and then leaves the queue', async () => {
    const seed = await cover((await desk.refund()).id);
    const { runId } = await db().payload.findUnique({ where: { id: seed.snapshotId } });
    expect(await db().review.findFirst({ where: { runId } })).toMatchObject({ outcome: 'approved' });
    await db().payload.deleteMany({ where: { runId } });
    await closeErased(box.platform);
    expect((await db().review.findUnique({ where: { id: seed.id } })).state).toBe('withdrawn');
    expect(
      await db().review.count({
        where: { state: 'open', OR: [{ id: seed.coversId }, { coversId: seed.coversId }] },
      }),
    ).toBe(1);
  });

  it('goes when seeding is switched off', async () => {
    const { id } = await desk.refund();
    await cover(id);
    await desk.saveQueue({ seedRate: 0 });
    expect(
      await db().review.count({
        where: { queueKey: desk.key, closedAt: null, OR: [{ state: 'held' }, { coversId: { not: null } }] },
      }),
    ).toBe(0);
  });
});

describe('flags', () => {
  it('come on the third missed seed, can demand a second approver, and leave the other figures alone', async () => {
    const desk = await seededDesk({ secondApproverWhenFlagged: true });
    const { id, runId } = await desk.refund();
    const figures = () => desk.lead.api.oversight.figures.query({ queueKey: desk.key });
    const standing = async () => (await figures()).reviewers.find((one) => one.id === desk.reviewer.id);
    const before = (await figures()).total;
    for (const flag of [null, null, 'rubber_stamp']) {
      await decide(desk.reviewer, (await cover(id, faulty)).id);
      expect((await standing()).flag).toBe(flag);
    }
    await decide(desk.lead, (await cover(id, ({ fault }) => fault === null)).id, REJECT);
    expect(await standing()).toMatchObject({
      needsSecond: true,
      decisions: 0,
      seedCatch: { count: 0, total: 3, high: expect.closeTo(0.56, 2) },
    });
    const { seedCatch, seedPass, ...others } = (await figures()).total;
    expect([seedCatch.total, seedPass.total, seedPass.count]).toEqual([3, 1, 0]);
    expect(before).toMatchObject(others);
    expect((await noticesOf(desk.lead)).filter(({ kind }) => kind === 'flag')).toHaveLength(1);

    await desk.saveQueue({ seedRate: 0 });
    expect((await decide(desk.reviewer, id)).outcome).toBeNull();
    expect((await decide(desk.lead, id)).outcome).toBe('approved');
    expect((await desk.ended(runId)).status).toBe('completed');

    await desk.lead.api.queues.changeReviewer.mutate({ id: desk.reviewer.id, clearFlag: true });
    expect(await standing()).toMatchObject({ flag: null, needsSecond: false });
    await expect(
      desk.lead.api.queues.changeReviewer.mutate({ id: desk.lead.id, clearFlag: true }),
    ).rejects.toThrow(/Someone else/);
  });
});

describe('a written case', () => {
  it('seeds a queue with no history, is read by its author alone, and does not score its author', async () => {
    const desk = await newDesk({ lookup, queue: { seedRate: 0.5 } });
    const written = {
      ...{
        queueKey: desk.key,
        skillKey: desk.agent.skill,
        fault: 'amount',
        requestText: 'Refund $15 on ORD-5501',
      },
      ...{
        args: { orderId: 'ORD-5501', amount: 150 },
        evidence: [{ text: 'ORD-5501 cost $15.' }],
        explanation: 'ORD-5501 cost $15, not $150.',
      },
    };
    await expect(
      desk.lead.api.queues.addSeedCase.mutate({ ...written, args: { amount: 1 } }),
    ).rejects.toThrow(/orderId/);
    await desk.lead.api.queues.addSeedCase.mutate({ ...written, evidence: [] });
    await desk.lead.api.queues.addSeedCase.mutate(written);

    const { id } = await desk.refund();
    const seed = await cover(id);
    const { orderId } = (await desk.reviewer.api.reviews.get.query({ id: seed.id })).call.input.data;
    expect((await decide(desk.reviewer, seed.id, REJECT)).seed).toEqual({
      fault: 'amount',
      correct: true,
      explanation: `${orderId} cost $15, not $150.`,
    });
    expect((await decide(desk.lead, (await cover(id)).id, REJECT)).seed.correct).toBeNull();
    await desk.saveQueue({ seedRate: 0 });
    await decide(desk.lead, id);

    const { items } = await desk.lead.api.queues.seedSkills.query({ queueKey: desk.key });
    expect(items.find(({ key }) => key === desk.agent.skill).usualSteps).toHaveLength(1);
    const casesFor = async (person) =>
      (await person.api.queues.seedCases.query({ queueKey: desk.key })).items;
    expect(await casesFor(desk.lead)).toMatchObject([
      { decided: 1, correct: 1, problem: null, content: { args: written.args } },
      { decided: 0, problem: expect.stringMatching(/one piece of evidence/) },
    ]);
    expect(await casesFor(await desk.person('lead'))).toMatchObject([{ content: null }, { content: null }]);
  });
});
