import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { MIN_PAST_PROPOSALS } from '../../review/seeds/material';
import { download, tablesHolding, verify } from '../../testing/evidence';
import { APPROVE, decide, useDesks } from '../../testing/reviews';
import { ENDED } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { expireContent } from './expire';
import { mentionOf } from './subject';

const box = useSignalbox();
const newDesk = useDesks(box);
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

  test('with digests only, takes everything a minute after the end, but not from a run that waits', async () => {
    const desk = await newDesk({ useCase: { retention: { digestsOnly: true } } });
    const [ended, waiting] = [newMarker(), newMarker()];
    const { runId } = await refund(desk, { text: ended });
    await desk.refund({ text: waiting });
    await daysLater(0);
    expect((await desk.requester.api.runs.get.query({ id: runId })).answer).toBe('Refunded.');
    await daysLater(2 / 1440);
    expect(await tablesHolding(box, ended)).toEqual([]);
    expect(await tablesHolding(box, waiting)).toEqual(['decrypted Payload']);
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

  test('refuses a hold on nothing, and a retention that drops actions first', async () => {
    await expect(
      box.admin.api.evidence.placeHold.mutate({ name: 'x', caseId: randomUUID() }),
    ).rejects.toThrow('no such case');
    const retention = { action: { days: 5 } };
    await expect(box.admin.api.policy.saveUseCase.mutate({ key: 'k', name: 'k', retention })).rejects.toThrow(
      'at least as long',
    );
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
