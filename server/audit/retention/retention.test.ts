import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { MIN_PAST_PROPOSALS } from '../../review/seeds/material';
import { newRunSchema } from '../../runs/start/request';
import { startRun } from '../../runs/start/start';
import { download, linesOf, tablesHolding, textOf, verify } from '../../testing/evidence';
import { APPROVE, decide, useDesks } from '../../testing/reviews';
import { ENDED, chainOf, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { expireContent } from './expire';
import { mentionOf } from './subject';

const box = useSignalbox();
const newDesk = useDesks(box);
const skill = useSkills(box);
let auditor;
beforeAll(async () => void (auditor = await box.person(['auditor'], { grants: ['content.read'] })));

const newMarker = () => `marker${randomUUID().replace(/[^a-f]/g, '')}zq`;
const daysLater = (days) => expireContent(box.platform, Date.now() + days * 86_400_000);
const storyOf = (id) => auditor.api.evidence.run.query({ id });
const erase = (asked) => box.admin.api.evidence.erase.mutate(asked);
const verdictOf = async (id) =>
  (await verify(box, (await download(auditor, `/runs/${id}/evidence?content=true`)).zip)).verdict;

async function refund(desk, more = {}, choice = APPROVE) {
  const { id, runId, run } = await desk.refund(more);
  await decide(desk.reviewer, id, choice);
  await desk.ended(runId);
  return { runId, caseId: run.caseId };
}

describe('expiry', () => {
  test('keeps an action for 400 days and other content for 30, and leaves the proofs valid', async () => {
    const marker = newMarker();
    const { runId } = await refund(await newDesk({ lookup: () => 'The order arrived broken.' }), {
      text: marker,
    });
    await daysLater(29);
    expect(await storyOf(runId)).toMatchObject({ request: marker, erased: 0 });

    await daysLater(120);
    const story = await storyOf(runId);
    expect(story).toMatchObject({ request: null, answer: null });
    expect(story.actions).toMatchObject([
      {
        ...{
          authority: 'Approved by reviewer',
          input: { data: { amount: 40 } },
          result: { text: 'Refunded.' },
        },
        votes: [
          {
            shown: {
              requestText: marker,
              call: { basis: [{ result: { text: 'The order arrived broken.' } }] },
            },
          },
        ],
      },
    ]);
    expect(await verdictOf(runId)).toBe('erased');

    await daysLater(401);
    expect((await storyOf(runId)).actions).toMatchObject([
      { authority: 'Approved by reviewer', input: null, votes: [{ shown: null }] },
    ]);
    expect(await tablesHolding(box, marker)).toEqual([]);
    expect(await verdictOf(runId)).toBe('erased');
  });

  test('with digests only, takes all but the answer at the end, and that once it has been collected', async () => {
    const [ended, waiting, answer] = [newMarker(), newMarker(), newMarker()];
    const desk = await newDesk({ useCase: { retention: { digestsOnly: true } } });
    const [lookup, writer] = [await skill(() => ended), await skill(() => answer)];
    const { id } = await desk.requester.api.runs.start.mutate({
      request: ended,
      useCase: desk.key,
      plan: chainOf(lookup, writer),
    });
    await desk.refund({ text: waiting });
    // Nothing asks for this, and the requester is away.
    await expect.poll(async () => (await storyOf(id)).request).toBeNull();
    expect(await tablesHolding(box, ended)).toEqual([]);

    await daysLater(0.9);
    const collect = () => desk.requester.api.runs.get.query({ id });
    expect(await collect()).toMatchObject({ request: null, answer });
    await daysLater(0);
    expect((await collect()).answer).toBe(answer);
    await daysLater(2 / 1440);
    expect(await tablesHolding(box, answer)).toEqual([]);
    expect(await tablesHolding(box, waiting)).toEqual(['decrypted Payload']);
    expect(await verdictOf(id)).toBe('erased');
  });

  test('with digests only, a person’s answer to a referral waits a day for its requester and no longer', async () => {
    const [asked, answer] = [newMarker(), newMarker()];
    const desk = await newDesk({ useCase: { retention: { digestsOnly: true } } });
    const { id } = await desk.requester.api.runs.start.mutate({ request: `Xylophone ${asked}` });
    const { reviews } = await desk.ended(id);
    await decide(desk.reviewer, reviews[0].id, { action: 'answer', note: answer });
    await daysLater(0.9);
    expect(await tablesHolding(box, asked)).toEqual([]);
    expect((await auditor.api.runs.get.query({ id })).reviews).toMatchObject([{ note: answer }]);
    await daysLater(1.1);
    expect(await tablesHolding(box, answer)).toEqual([]);
  });

  test('retires a run whose events have had their time, and a period’s bundle accounts for it', async () => {
    const retention = { content: { days: 1 }, action: { days: 1 }, events: { days: 10 } };
    const desk = await newDesk({ useCase: { retention } });
    const agent = await skill(() => 'Fine.');
    async function ranDaysAgo(days) {
      const caller = { ...desk.requester.caller, clockOffsetMs: days * 86_400_000 };
      const { id } = await startRun(caller, newRunSchema.parse({ request: 'Look', plan: chainOf(agent) }));
      await box.settled(id, { status: ENDED });
      return id;
    }
    const hold = () => box.admin.api.evidence.placeHold.mutate({ name: 'A claim', teamId: desk.teamId });
    const listed = async () =>
      (await auditor.api.evidence.search.query({ teamId: desk.teamId })).items.map(({ id }) => id);
    const bundle = () => download(auditor, `/evidence/bundle?teamId=${desk.teamId}`);
    const first = await hold();
    const [old, young] = [await ranDaysAgo(11), await ranDaysAgo(9)];
    await daysLater(0);
    expect(await listed()).toEqual([young, old]);

    await box.admin.api.evidence.releaseHold.mutate(first);
    await daysLater(0.1);
    expect(await listed()).toEqual([young]);
    await expect(desk.requester.api.runs.get.query({ id: old })).rejects.toThrow('no such run');
    await expect(storyOf(old)).rejects.toThrow('no such run');
    const { zip, files } = await bundle();
    expect(await verify(box, zip)).toMatchObject({ verdict: 'erased', summary: { runs: 1, retiredRuns: 1 } });
    expect(linesOf(files['events.jsonl']).filter((line) => line.includes(old))).toHaveLength(1);

    // A clock that is set forward hides a run early, and the bundle says so.
    await daysLater(2);
    expect((await verify(box, (await bundle()).zip)).said).toMatch(
      new RegExp(`^run:${young}.*before its time.$`),
    );

    await hold();
    expect(await listed()).toEqual([young, old]);
    expect(await verify(box, (await bundle()).zip)).toMatchObject({
      verdict: 'erased',
      summary: { runs: 2, retiredRuns: 0 },
    });
    expect((await auditor.api.evidence.checkNow.mutate()).alerts).toEqual([]);
  });

  test('a legal hold overrides retention and erasure until it is released', async () => {
    const desk = await newDesk();
    const marker = newMarker();
    const { runId, caseId } = await refund(desk, { text: marker });
    const { id } = await box.admin.api.evidence.placeHold.mutate({ name: 'A claim', teamId: desk.teamId });
    await daysLater(500);
    expect(await erase({ caseId })).toMatchObject({ cases: 0, held: 1, payloads: 0 });
    expect(await storyOf(runId)).toMatchObject({ request: marker, held: true });

    await box.admin.api.evidence.releaseHold.mutate({ id });
    await daysLater(501);
    expect(await tablesHolding(box, marker)).toEqual([]);
  });

  test('refuses a hold on nothing, and a retention that drops actions or events first', async () => {
    await expect(
      box.admin.api.evidence.placeHold.mutate({ name: 'x', caseId: randomUUID() }),
    ).rejects.toThrow('no such case');
    for (const retention of [{ action: { days: 5 } }, { events: { days: 399 } }])
      await expect(
        box.admin.api.policy.saveUseCase.mutate({ key: 'k', name: 'k', retention }),
      ).rejects.toThrow('at least as long');
  });
});

describe('erasure', () => {
  test('of a case takes its edits, feedback and copies, and is itself on record', async () => {
    const desk = await newDesk();
    const marker = newMarker();
    const input = { text: `Less for ${marker}`, data: { orderId: 'ORD-7', amount: 5 } };
    const edit = { action: 'edit', code: 'against_policy', input, note: marker };
    const { runId, caseId } = await refund(desk, { text: marker, orderId: 'ORD-7' }, edit);
    // Its reviewer is shown the first among the earlier actions on the same order.
    const later = await refund(desk, { orderId: 'ORD-7' });
    expect((await storyOf(later.runId)).actions[0].votes[0].shown.related).toHaveLength(1);

    await expect(auditor.api.evidence.erase.mutate({ caseId })).rejects.toThrow('does not allow');
    expect(await erase({ caseId, dryRun: true })).toMatchObject({ cases: 1, runs: 1 });
    expect(await tablesHolding(box, marker)).toEqual(['decrypted Payload']);
    await erase({ caseId });

    expect(await tablesHolding(box, marker)).toEqual([]);
    expect(await box.platform.db.feedbackCase.count({ where: { teamId: desk.teamId } })).toBe(0);
    expect(await box.platform.db.review.findFirst({ where: { caseId } })).toMatchObject({ resources: [] });
    expect((await storyOf(runId)).log.at(-1).text).toMatch(/erased the content/);
    expect([await verdictOf(runId), await verdictOf(later.runId)]).toEqual(['erased', 'whole']);
    expect(await desk.requester.api.runs.get.query({ id: runId })).toMatchObject({
      status: 'completed',
      request: null,
    });
    await desk.requester.api.runs.explain.query({ id: runId });
    expect((await desk.reviewer.api.reviews.myDecisions.query({})).items).toHaveLength(2);
    expect((await auditor.api.evidence.checkNow.mutate()).alerts).toEqual([]);
  });

  test('of a subject finds their account and their name, and spares a run that has not ended', async () => {
    const desk = await newDesk();
    const [marker, theirs] = [newMarker(), newMarker()];
    const customer = await desk.person('requester', {
      email: `${marker}@example.com`.replace('marker', 'm'),
    });
    const { email } = await box.platform.db.principal.findUnique({ where: { id: customer.id } });
    const { id: referred } = await customer.api.runs.start.mutate({ request: `Xylophone ${theirs}` });
    await box.settled(referred, { as: customer, status: ENDED });
    await refund(desk, { text: `${marker}: refund ${email.toUpperCase()}.` });
    const other = await refund(desk, { text: `Refund jo.${email}` });
    await desk.refund({ text: `Refund ${email} again` });

    expect(await erase({ subject: email })).toMatchObject({ cases: 2, unfinished: 1 });
    for (const word of [marker, theirs]) expect(await tablesHolding(box, word)).toEqual([]);
    expect((await customer.api.runs.get.query({ id: referred })).reviews).toMatchObject([
      { state: 'withdrawn' },
    ]);
    expect((await storyOf(other.runId)).erased).toBe(0);
    expect(await tablesHolding(box, email)).toEqual(['public."Principal"', 'decrypted Payload']);
  });

  test('takes the seeds that were made from a case, and what was said on them', async () => {
    const desk = await newDesk();
    const past = [];
    for (let count = 0; count < MIN_PAST_PROPOSALS; count++)
      past.push(await refund(desk, { text: 'Refund the marmalade' }));
    await desk.saveQueue({ seedRate: 0.5 });
    const { db } = box.platform;
    const openSeed = () =>
      db.review.findFirst({ where: { teamId: desk.teamId, state: 'open', coversId: { not: null } } });
    while (!(await openSeed())) await desk.refund();
    const seed = await openSeed();
    await desk.reviewer.api.reviews.comment.mutate({ id: seed.id, text: 'Why marmalade?' });

    await desk.saveQueue({ seedRate: 0 });
    for (const { caseId } of past) await erase({ caseId });
    expect(await tablesHolding(box, 'marmalade')).toEqual([]);
    expect(await db.review.findUnique({ where: { id: seed.coversId } })).toMatchObject({ state: 'open' });
  });

  test('an event that is dropped from a bundle with content is missing, not altered', async () => {
    const { runId } = await refund(await newDesk());
    const { files } = await download(auditor, `/runs/${runId}/evidence?content=true`);
    const lines = linesOf(files['events.jsonl']);
    for (const at of lines.keys()) {
      const { verdict, said } = await verify(box, {
        ...files,
        'events.jsonl': textOf(lines.toSpliced(at, 1)),
      });
      expect(verdict, said).toBe('missing');
    }
  });

  test('content that is gone with no erasure on record is reported as missing', async () => {
    const { runId } = await refund(await newDesk());
    await box.platform.db.payload.deleteMany({ where: { runId, retention: 'action' } });
    expect(await verdictOf(runId)).toBe('missing');
  });

  test.each([
    ['CUS-10', 'for cus-10.', true],
    ['CUS-10', 'for CUS-104', false],
    ['ann@x.org', 'to jo.ann@x.org', false],
    ['ann@x.org', 'to ann@x.org.uk', false],
    ['Zoë (VIP)', '“zoë (vip)” wrote', true],
  ])('%s in “%s”: %s', (subject, text, found) => {
    expect(mentionOf(subject).test(text)).toBe(found);
  });
});
