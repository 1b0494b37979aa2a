import { describe, expect, test } from 'vitest';
import { barrier } from '../../testing/agents';
import { useSignalbox } from '../../testing/signalbox';
import { useAgents } from '../../testing/use-agents';
import { registryView } from '../view';
import { paces } from './pace';
import { shareVitals } from './vitals';
import { watchCalls } from './watch';

const box = useSignalbox({ SIGNALBOX_PROBE_SECONDS: '1' });
const { start, register, run, detail } = useAgents(box);
const versionOf = async ({ id }) => (await detail(id)).versions[0];
const healthOf = async (agent) => (await versionOf(agent)).health;
const movesOf = async ({ id }) =>
  (await box.admin.api.agents.history.query({ id })).items
    .map(({ move }) => `${move.to}: ${move.cause}`)
    .reverse();
const fail = () => Promise.reject(new Error('Broken'));
const probesOf = (agent) => agent.requests.filter(({ method }) => method === 'GET').length;

/** Runs the agent's skill, then judges it. With ONCE, a failed call is not retried. */
async function call(agent, times) {
  for (let count = 0; count < times; count++) await run(agent.skill);
  await watchCalls(box.platform);
}
const ONCE = { idempotent: false };

describe('the breaker', () => {
  test('an agent that keeps failing is degraded, then open and absent from plans, then back after three good probes', async () => {
    const skills = [
      { id: 'diagnose', name: 'Diagnose a VPN', description: 'Runs diagnostics on a VPN connection.' },
    ];
    const agent = await register({ skills, handler: fail }, ONCE);
    const ask = async () =>
      box.settled(
        (await box.admin.api.runs.start.mutate({ request: 'Run diagnostics on my VPN connection' })).id,
      );
    await call(agent, 2);
    expect(await healthOf(agent)).toBe('healthy');
    await call(agent, 1);
    expect(await healthOf(agent)).toBe('degraded');
    agent.failCard = 503;
    await call(agent, 2);
    expect(await healthOf(agent)).toBe('open');
    expect((await detail(agent.id)).lastFailure.reason).toBe('agent_error');
    expect([(await ask()).reason, (await run('diagnose')).reason, agent.calls.length]).toEqual([
      'nothing_fits',
      'unknown_capability',
      5,
    ]);

    const probed = probesOf(agent);
    Object.assign(agent, { failCard: null, handler: () => 'All well' });
    await expect.poll(() => healthOf(agent)).toBe('trial');
    expect(probesOf(agent) - probed).toBeGreaterThanOrEqual(3);
    expect(await ask()).toMatchObject({ status: 'completed', answer: 'All well' });
    await call(agent, 2);
    expect(await movesOf(agent)).toEqual([
      'degraded: calls_failed',
      'open: calls_failed',
      'trial: probes_passed',
      'healthy: trial_passed',
    ]);
  });

  test('one that serves its card while calls fail is open again after one trial call', async () => {
    const agent = await register({ handler: fail }, ONCE);
    await call(agent, 5);
    await expect.poll(() => healthOf(agent)).toBe('trial');
    await call(agent, 1);
    expect(await movesOf(agent)).toContain('open: trial_failed');
  });

  test('three missed probes degrade, and a good one restores', async () => {
    const agent = await register();
    agent.failCard = 500;
    await expect.poll(() => healthOf(agent)).toBe('degraded');
    expect((await versionOf(agent)).instances[0].missedProbes).toBeGreaterThanOrEqual(3);
    expect(
      (await box.admin.api.agents.list.query({ show: 'unhealthy' })).items.map(({ id }) => id),
    ).toContain(agent.id);
    agent.failCard = null;
    await expect.poll(() => movesOf(agent)).toEqual(['degraded: probes_missed', 'healthy: recovered']);
  });

  test('a few failures among many calls, and refusals, leave it closed', async () => {
    const busy = await register({ handler: () => (busy.calls.length % 6 === 0 ? fail() : 'Fine') }, ONCE);
    const strict = await register({ handler: () => ({ state: 'rejected', text: 'Not for me' }) }, ONCE);
    await Promise.all([call(busy, 30), call(strict, 6)]);
    expect([await movesOf(busy), await movesOf(strict)]).toEqual([[], []]);
  });

  test('a call in flight finishes while it is open, and an owner can readmit it', async () => {
    const held = barrier();
    const agent = await register({ handler: () => held.wait().then(() => 'Late') }, ONCE);
    const inFlight = run(agent.skill);
    await held.reached;
    Object.assign(agent, { handler: fail, failCard: 503 });
    await call(agent, 5);
    held.release();
    expect([(await inFlight).answer, await healthOf(agent)]).toEqual(['Late', 'open']);

    await box.admin.api.agents.readmit.mutate({
      id: agent.id,
      instanceId: (await versionOf(agent)).instances[0].id,
    });
    expect(await movesOf(agent)).toContain('trial: readmitted');
  });
});

test('when one instance is throttled, traffic moves to the others and no run fails', async () => {
  const [second, third] = [await start(), await start()];
  const first = await register({}, { instances: [second.url, third.url] });
  Object.assign(second, { failCalls: 429, headers: { 'retry-after': '60' } });
  const turnedAway = () => second.requests.filter(({ method }) => method === 'POST').length;
  let runs = 0;
  const runOnce = async () => {
    expect((await run(first.skill)).status).toBe('completed');
    runs++;
  };
  while (turnedAway() === 0 || first.calls.length === 0 || third.calls.length === 0) await runOnce();
  for (let count = 0; count < 15; count++) await runOnce();
  expect([turnedAway(), first.calls.length + third.calls.length]).toEqual([1, runs]);
});

test('a serverless agent is not probed, and its header reaches other processes and is kept 30 seconds', async () => {
  const [agent, probed] = [await register({}, { serverless: true }), await register()];
  agent.headers = { 'Signalbox-Health': 'latencyMs=120, errorRate=0.02, freeCapacity=8' };
  const vitals = { latencyMs: 120, errorRate: 0.02, freeCapacity: 8 };
  await run(agent.skill);
  await expect.poll(async () => (await versionOf(agent)).instances[0].vitals).toEqual(vitals);
  const [{ id }] = (await versionOf(agent)).instances;

  const other = { ...box.platform };
  await shareVitals(other, 0);
  expect(paces(other).all.get(id).said).toMatchObject(vitals);
  await box.platform.db.instance.update({ where: { id }, data: { vitalsAt: new Date(Date.now() - 30_001) } });
  expect((await versionOf(agent)).instances[0].vitals).toBeNull();
  await expect.poll(() => probesOf(probed)).toBeGreaterThan(2);
  expect(probesOf(agent)).toBe(1);
});

test('a process that made none of the calls judges them alike, and the move is recorded once', async () => {
  const agent = await register({ handler: fail }, ONCE);
  agent.failCard = 503;
  // A copy of the platform shares the database and none of the in-process state.
  const other = { ...box.platform };
  await Promise.all([1, 2, 3, 4, 5].map(() => run(agent.skill)));
  await Promise.all([watchCalls(other), watchCalls(box.platform)]);
  expect((await registryView(other)).byKey.has(agent.skill)).toBe(false);
  expect((await movesOf(agent)).filter((move) => move.startsWith('open'))).toHaveLength(1);
});
