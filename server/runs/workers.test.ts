import { describe, expect, test, vi } from 'vitest';
import { backlogView } from '../platform/backlog';
import { publicUrl } from '../platform/platform';
import { barrier } from '../testing/agents';
import { asking, openAi, routeTo, startModel } from '../testing/models';
import { chainOf, fanOf, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { drive } from './drive';
import { handOver } from './hand-over';
import { claimRuns } from './claim';

const box = useSignalbox({
  SIGNALBOX_RUN_SLOTS: '2',
  SIGNALBOX_MAX_BACKLOG: '40',
  SIGNALBOX_LOG_LEVEL: 'silent',
});
const skill = useSkills(box);
const { start, ended, logOf, useCase } = runsOf(box);
const times = (count, make) => Promise.all(Array.from({ length: count }, make));

/** Runs `body` while the worker takes nothing from the queue. */
async function withQueueHeld(body) {
  const fetch = vi.spyOn(box.platform.jobs, 'fetch').mockResolvedValue([]);
  const findPlace = vi.spyOn(handOver(box.platform), 'findPlace').mockReturnValue(null);
  await expect.poll(() => fetch.mock.calls.some(([name]) => name === 'run')).toBe(true);
  return body().finally(() => [fetch, findPlace].forEach((spy) => spy.mockRestore()));
}

async function memberOfNewTeam() {
  const { id } = await box.platform.db.team.create({ data: { name: `Team ${Math.random()}` } });
  return box.person(['requester'], { teamId: id });
}

describe('admission', () => {
  test('a team is not made to wait behind another’s backlog, and a full backlog turns away only its maker', async () => {
    const agent = await skill(() => 'done');
    const quiet = await memberOfNewTeam();
    const ids = await withQueueHeld(async () => {
      const flood = [];
      while (flood.length < 40) flood.push(await start(chainOf(agent), { request: 'flood' }));
      const response = await fetch(`${publicUrl(box.platform)}/api/v1/runs`, {
        method: 'POST',
        headers: { ...box.admin.headers, 'content-type': 'application/json' },
        body: JSON.stringify({ request: 'one more' }),
      });
      expect([response.status, response.headers.get('retry-after')]).toEqual([429, '1']);
      return [...flood, await start(chainOf(agent), { request: 'quiet' }, quiet)];
    });
    await expect
      .poll(() => box.platform.db.run.count({ where: { id: { in: ids }, status: 'completed' } }))
      .toBe(41);
    expect(agent.calls.findIndex(({ text }) => text === 'quiet')).toBeLessThan(10);
  });

  test('higher priority goes first', async () => {
    const agent = await skill(() => 'done');
    const [low, high] = [await useCase({}, { admission: 'low' }), await useCase({}, { admission: 'high' })];
    const ids = await withQueueHeld(async () => [
      ...(await times(10, () => start(chainOf(agent), { request: 'low', useCase: low }))),
      await start(chainOf(agent), { request: 'high', useCase: high }),
    ]);
    await Promise.all(ids.map((id) => ended(id)));
    const leases = await box.platform.db.event.findMany({
      where: { runId: { in: ids }, type: 'plan.made' },
      orderBy: { id: 'asc' },
    });
    expect(leases.slice(0, 2).map(({ runId }) => runId)).toContain(ids.at(-1));
  });

  test('a slow agent does not keep the slots from others', async () => {
    const gate = barrier();
    const [slow, quick] = [await skill(() => gate.wait().then(() => 'slow')), await skill(() => 'quick')];
    const held = await times(4, () => start(chainOf(slow)));
    expect((await ended(await start(chainOf(quick)))).answer).toBe('quick');
    gate.release();
    await Promise.all(held.map((id) => ended(id)));
  });

  test('steps wait once an agent has its fill of open calls', async () => {
    const gate = barrier();
    const slow = await skill(() => gate.wait().then(() => 'slow'));
    const id = await start(fanOf(...Array(66).fill(slow)));
    const deferred = () => box.platform.db.event.count({ where: { runId: id, type: 'step.deferred' } });
    await expect.poll(async () => [slow.calls.length, await deferred()]).toEqual([64, 2]);
    gate.release();
    expect([(await ended(id)).status, slow.calls.length]).toEqual(['completed', 66]);
  });

  test('under pressure a draft gets the smaller model, and an action keeps its own', async () => {
    const [large, small] = [
      await startModel(box.admin.rest, () => 'large'),
      await startModel(box.admin.rest, () => 'small'),
    ];
    const targets = [large.target, { ...small.target, preferredIn: ['fast_cheap'] }];
    const route = await routeTo(box.admin.rest, [], { targets });
    const think = async ({ metadata }) =>
      (await openAi(box.url, metadata.token).chat.completions.create(asking(route))).choices[0].message
        .content;
    const plan = fanOf(await skill(think), await skill(think, { riskTier: 2 }));
    expect((await ended(await start(plan))).answer).toBe('large\n\nlarge');

    const filler = await skill(() => 'done');
    const ids = await withQueueHeld(async () => {
      const [id, ...behind] = [await start(plan), ...(await times(5, () => start(chainOf(filler))))];
      await backlogView(box.platform, Date.now());
      const { jobId } = await box.platform.db.run.findUnique({ where: { id } });
      await drive(box.platform, (await claimRuns(box.platform, [{ id: jobId, runId: id }]))[0]).done;
      expect((await ended(id)).answer).toBe('small\n\nlarge');
      return behind;
    });
    await Promise.all(ids.map((id) => ended(id)));
  });
});

test('a driver that was replaced while it stalled cannot commit', async () => {
  const agent = await skill(() => 'done');
  await withQueueHeld(async () => {
    const id = await start(chainOf(agent));
    const { jobId } = await box.platform.db.run.findUnique({ where: { id } });
    const claim = async () => (await claimRuns(box.platform, [{ id: jobId, runId: id }]))[0];
    const [stalled, successor] = [await claim(), await claim()];
    const stretches = await Promise.all([stalled, successor].map((one) => drive(box.platform, one).done));
    expect(stretches).toEqual(['lost', 'finished']);
    expect(agent.calls).toHaveLength(1);
  });
});

test('a run that fails five times is a dead letter, which an operator can retry or discard', async () => {
  const agent = await skill(() => 'done');
  const { db } = box.platform;
  const requests = await withQueueHeld(async () => {
    const ids = await times(2, () => start(chainOf(agent)));
    await db.run.updateMany({ where: { id: { in: ids } }, data: { failures: 3 } });
    const rows = await db.payload.findMany({ where: { runId: { in: ids } } });
    await db.payload.updateMany({ where: { runId: { in: ids } }, data: { ciphertext: Buffer.alloc(64) } });
    return rows;
  });
  const operator = await box.person(['operator']);
  const letters = async () => (await operator.api.runs.deadLetters.query()).items;
  await expect.poll(letters).toMatchObject(Array(2).fill({ kind: 'run', failures: 5 }));

  const [retried, discarded] = await letters();
  const { id, ciphertext } = requests.find(({ runId }) => runId === retried.runId);
  await db.payload.update({ where: { id }, data: { ciphertext } });
  await operator.api.runs.retryDeadLetter.mutate({ id: retried.id });
  await operator.api.runs.discardDeadLetter.mutate({ id: discarded.id });
  expect((await ended(retried.runId)).answer).toBe('done');
  await expect
    .poll(() => db.run.findUnique({ where: { id: discarded.runId } }))
    .toMatchObject({ reason: 'internal_error' });
  expect(await letters()).toEqual([]);
});

test('the tail shows the events of the runs that the caller may see', async () => {
  const agent = await skill(() => 'done');
  const requester = await box.person(['requester']);
  const [own, other] = [await start(chainOf(agent), {}, requester), await start(chainOf(agent))];
  await Promise.all([ended(own, requester), ended(other)]);
  const { items } = await requester.api.runs.tail.query();
  expect(new Set(items.map(({ runId }) => runId))).toEqual(new Set([own]));
  expect(
    items
      .map(({ text }) => text)
      .reverse()
      .join('\n'),
  ).toBe(await logOf(own));
});
