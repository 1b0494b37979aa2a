import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { isUnproven } from '../../../policy/rollout';
import { addDocument } from '../../../testing/documents';
import { REJECT, decide, noticesOf, useDesks } from '../../../testing/reviews';
import { chainOf, object, runsOf, useSkills } from '../../../testing/runs';
import { WRITES, admitTool, mcpClient } from '../../../testing/tools';
import { collectEffects } from '../effects/collect';
import { judgeCanary } from '../service';
import { stepsOf } from './steps';

export function canaryTests(box) {
  const [skill, newDesk, runs] = [useSkills(box), useDesks(box), runsOf(box)];
  const { api, status, open, releaseOf, digestOf, saveUseCase, gate, nextVersion, pin, toolServer } =
    stepsOf(box);

  test('with fewer errors but more invalid tool calls rolls back by itself, and its effects are listed', async () => {
    const operator = await box.person(['operator']);
    const inputSchema = object({ text: { type: 'string' } });
    const server = await toolServer({ note: { inputSchema } });
    const noting =
      (args, fails) =>
      async ({ metadata: { toolsUrl, token } }) => {
        const client = await mcpClient(toolsUrl, token);
        for (const given of args) await client.callTool({ name: `${server.key}.note`, arguments: given });
        await client.close();
        if (fails) throw new Error('Too hard.');
        return 'Noted.';
      };
    const agent = await skill(noting([{ text: 'Seen' }], true), { idempotent: false });
    await admitTool(box.admin.rest, `${server.key}.note`, { ...WRITES, riskTier: 2 }, { agentId: agent.id });
    const next = await nextVersion(agent, noting([{ text: 'Seen' }], false));
    const useCase = await runs.useCase({});
    await open({ pinAgents: true });
    await pin(agent, '2.0.0');
    const { live } = await status();
    const { release } = await gate();
    await api().startCanary.mutate({ share: 0.5, useCases: [useCase] });

    const plan = { steps: [{ id: 'only', capability: agent.skill, onFailure: 'propagate' }] };
    async function runUntil(done) {
      for (let round = 0; round < 40 && !done(await status()); round++) {
        await Promise.all([1, 2, 3, 4].map(() => runs.run(plan, { useCase })));
        await judgeCanary(box.platform);
      }
    }
    // Its errors are counted first, or a quick rollback might come before the live release had made one.
    await runUntil(({ candidate }) => candidate.canary.figures[0].live.count > 0);
    next.handler = noting([{ text: 7 }, { text: 'Seen' }], false);
    await runUntil(({ candidate }) => !candidate);
    const [{ id }] = (await api().rollbacks.query()).items.filter(({ lastId }) => lastId === release);
    const rollback = await api().rollback.query({ id });
    expect(rollback).toMatchObject({
      measures: ['invalidCalls'],
      toId: live,
      authorName: 'Signalbox',
    });
    const figures = Object.fromEntries(rollback.canary.figures.map((figure) => [figure.measure, figure]));
    expect([figures.errors.canary.count, figures.errors.live.count > 0]).toEqual([0, true]);
    expect([figures.invalidCalls.low > 1, figures.invalidCalls.live.count]).toEqual([true, 0]);
    expect((await noticesOf(operator))[0].text).toMatch(/worse on invalid tool calls/);
    expect([await isUnproven(box.platform, release), await isUnproven(box.platform, live)]).toEqual([
      true,
      false,
    ]);
    expect(await digestOf(rollback.releaseId)).toBe(await digestOf(live));

    const tried = next.calls.length;
    expect(await releaseOf((await runs.run(plan, { useCase })).id)).toBe(rollback.releaseId);
    await collectEffects(box.platform);
    const { items } = await api().effects.query({ id });
    expect([items.length, next.calls.length]).toEqual([tried, tried]);
    expect(items[0]).toMatchObject({
      certain: true,
      tier: 2,
      procedure: WRITES.reconciliation,
      finding: null,
    });
  });

  test('counts each measure from real runs, and keeps a follow-up on its case’s side', async () => {
    const desk = await newDesk({ agent: { costUsd: 0.5 } });
    const cites = (id) => skill(() => ({ text: 'See this.', report: { sources: [{ id }] } }));
    await addDocument(box.admin, 'KB-1', 'Refunds take five days.');
    await addDocument(box.admin, 'KB-2', 'Refunds take a month.', {
      effectiveOn: '2020-01-01',
      expiresOn: '2021-01-01',
    });
    const [sound, stale] = [await cites('KB-1'), await cites('KB-2')];
    const useCase = desk.key;
    const earlier = await runs.run(chainOf(sound), { useCase });
    const { live } = await status();
    await open();
    await saveUseCase(useCase, { admission: 'high' });
    await gate();
    // Nothing differs here, and a chance run of draws must not end the canary under the test.
    const expected = ['errors', 'referrals', 'unsourced', 'overrides', 'queueLoad'];
    const { id } = await api().startCanary.mutate({ share: 0.5, useCases: [useCase], expected });
    await expect(saveUseCase(useCase, {})).rejects.toThrow(/canary is running/);
    await desk.saveQueue({ name: 'Queues are not part of a release' });

    const sides = new Map();
    let answered = 0;
    for (; sides.size < 2; answered++) {
      const run = await runs.run(chainOf(sound), { useCase });
      sides.set(await releaseOf(run.id), run.id);
    }
    for (const [release, follows] of [...sides, ...sides, [live, earlier.id]])
      expect(await releaseOf((await runs.run(chainOf(sound), { follows })).id)).toBe(release);
    await box.admin.api.runs.markWrong.mutate({ id: sides.get(live) });
    await runs.run(chainOf(sound));
    const bare = await runs.run(chainOf(stale), { useCase });
    await runs.run(undefined, { useCase, request: 'Zebra quilting' });
    const { id: reviewId, runId } = await desk.refund();
    await decide(desk.reviewer, reviewId, REJECT);
    await desk.ended(runId);

    const totals = async () => {
      await judgeCanary(box.platform);
      const { figures, cases } = (await status()).candidate.canary;
      const sums = figures.map(({ measure, canary, live: other }) => [measure, canary.count + other.count]);
      return { cases: cases.canary + cases.live, ...Object.fromEntries(sums) };
    };
    await expect.poll(totals).toEqual({
      ...{ cases: answered + 3, errors: 1, referrals: 1, invalidCalls: 0, unsourced: 1, denials: 0 },
      ...{ overrides: 1, queueLoad: 2, cost: answered },
    });
    expect((await api().canaryCases.query({ id, measure: 'unsourced' })).items).toMatchObject([
      { runId: bare.id },
    ]);
    expect(parse((await box.admin.rest('GET', `/releases/canaries/${id}/csv`)).body)).toHaveLength(9);
    expect(await runs.logOf(bare.id)).toMatch(/its case drew release \d+/);

    await api().stopCanary.mutate();
    const follows = [...sides].find(([release]) => release !== live)[1];
    expect(await releaseOf((await runs.run(chainOf(sound), { follows })).id)).toBe(live);
  });
}
