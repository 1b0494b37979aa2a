import { expect, test } from 'vitest';
import { barrier } from '../../testing/agents';
import { APPROVE, REJECT, useDesks } from '../../testing/reviews';
import { ENDED, chainOf, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { foldReputation } from './fold';

const box = useSignalbox();
const skill = useSkills(box);
const desk = useDesks(box);
const COUNT = { type: 'object', properties: { count: { type: 'number' } }, required: ['count'] };

async function run(agent, more = {}) {
  const { id } = await box.admin.api.runs.start.mutate({
    request: 'Count them',
    plan: chainOf(agent),
    ...more,
  });
  return box.settled(id, { status: ENDED });
}

async function reputationOf(agent) {
  await foldReputation(box.platform);
  box.platform.bus.publish('reputation');
  return (await box.admin.api.discovery.reputation.query({ id: agent.id })).items[0];
}

test('successes, broken contracts and wrong answers are each counted once', async () => {
  const agent = await skill(() => ({ data: { count: 1 } }), { output: COUNT, costUsd: 0.02 });
  expect(await reputationOf(agent)).toMatchObject({
    score: 0.5,
    samples: 0,
    newcomer: true,
    lastFailure: null,
  });

  await run(agent);
  const { id } = await run(agent);
  const good = await reputationOf(agent);
  expect(good).toMatchObject({ samples: 2, successRate: 1, meanCostUsd: 0.02 });
  expect(good.score).toBeGreaterThan(0.5);

  await box.admin.api.runs.markWrong.mutate({ id });
  agent.handler = () => ({ data: { count: 'many' } });
  await run(agent);
  const failures = agent.calls.length - 2;
  await Promise.all([foldReputation(box.platform), foldReputation(box.platform)]);
  const worse = await reputationOf(agent);
  expect(worse).toMatchObject({
    samples: 2 + failures,
    violations: failures,
    markedWrong: 1,
    lastFailure: { reason: 'contract_violation' },
  });
  expect(worse.score).toBeLessThan(0.5);
});

test('a re-plan is held against the agent that caused it', async () => {
  const [broken, next] = [await skill(() => ({ state: 'failed' })), await skill(() => 'Done.')];
  const plan = chainOf(broken, next);
  plan.steps[0].onFailure = 'proceed';
  await run(broken, { plan });
  expect(await reputationOf(broken)).toMatchObject({ replans: 1, successRate: 0 });
  expect(await reputationOf(next)).toMatchObject({ replans: 0, successRate: 1 });
});

test('a rejection is an override, and an approval is not', async () => {
  const { agent, refund, reviewer, ended } = await desk();
  for (const choice of [APPROVE, REJECT]) {
    const { id, runId } = await refund();
    const { revision } = await reviewer.api.reviews.get.query({ id });
    await reviewer.api.reviews.decide.mutate({ id, revision, choice });
    await ended(runId);
  }
  expect(await reputationOf(agent)).toMatchObject({ reviews: 2, overrides: 1, samples: 1 });
});

test('an owner cannot earn a reputation by trying their own agent', async () => {
  const agent = await skill(() => 'Done.');
  expect(await run(agent, { agentId: agent.id })).toMatchObject({ status: 'completed' });
  expect(await reputationOf(agent)).toMatchObject({ samples: 0 });
});

test('a cancellation is not the agent’s failure', async () => {
  const held = barrier();
  const agent = await skill(() => held.wait());
  const { id } = await box.admin.api.runs.start.mutate({ request: 'Wait', plan: chainOf(agent) });
  await held.reached;
  await box.admin.api.runs.cancel.mutate({ id });
  await box.settled(id, { status: 'cancelled' });
  held.release();
  expect(await reputationOf(agent)).toMatchObject({ score: 0.5, samples: 0, lastFailure: null });
});

test('a reputation decides between interchangeable agents', async () => {
  const [first, second] = [
    await skill(() => 'Done.', { skill: 'twin' }),
    await skill(() => 'Done.', { skill: 'twin' }),
  ];
  const { id } = await run(first);
  expect([first.calls.length, second.calls.length]).toEqual([1, 0]);
  await box.admin.api.runs.markWrong.mutate({ id });
  await reputationOf(first);
  await run(first);
  expect([first.calls.length, second.calls.length]).toEqual([1, 1]);
});

test('an agent that is hidden from someone has no reputation for them', async () => {
  const agent = await skill(() => 'Done.', { permittedRoles: ['admin'] });
  const { rest } = await box.person(['requester']);
  expect((await rest('GET', `/agents/${agent.id}/reputation`)).status).toBe(404);
});
