import { setTimeout } from 'node:timers/promises';
import type { Aim } from '../server/operations/containment/targets';
import { startFixtures, type Seen } from './overload/fixtures';
import { SOURCE, SEARCH, furnish, type Office } from './overload/office';
import { install, restOf, type Installation } from './support/installation';
import { spawnNode } from './support/processes';

const LIMIT_MS = 2000;
const WATCH_MS = 3000;
const RUNS = 4;
const ROUNDS = 16;
const TOOL_MS = 300;

/** It outlasts the watch. No run starts meanwhile, as a new run would make its process read the switches afresh. */
const LONG_RUN = {
  request: 'Refund it',
  input: { orderId: 'plain' },
  plan: {
    steps: [
      SEARCH,
      ...Array.from({ length: 2 * ROUNDS }, (_, index) => ({
        id: `s${index}`,
        capability: index % 2 ? 'draft' : 'ledger.balance',
        after: [index ? `s${index - 1}` : SEARCH.id],
        inputs: { amount: { from: 'value', value: index } },
      })),
    ],
  },
};

type Watched = (seen: Seen) => { at: number }[];

/** Each switch, and the calls that it must put an end to. */
function switchesOf({ agentId, upstreamId, toolIds }: Office): [Aim, Watched][] {
  const all: Watched = ({ drafts, tools, prompts }) => [...drafts, ...tools, ...prompts];
  const calls: Watched = ({ drafts, tools }) => [...drafts, ...tools];
  return [
    [{ scope: 'agent', targetId: agentId }, ({ drafts, prompts }) => [...drafts, ...prompts]],
    [{ scope: 'tool', targetId: toolIds.balance }, ({ tools }) => tools],
    [{ scope: 'route', targetId: 'writing' }, ({ prompts }) => prompts],
    [
      { scope: 'pin', targetId: 'writing', upstreamId, model: 'dated' },
      ({ prompts }) => prompts.filter(({ body }) => body.includes('latest')),
    ],
    [{ scope: 'source', targetId: SOURCE }, ({ drafts }) => drafts.filter(({ sourced }) => sourced)],
    [{ scope: 'divert', targetId: 'general', queueKey: 'general' }, calls],
    [{ scope: 'use_case', targetId: 'general' }, all],
    [{ scope: 'everything' }, all],
  ];
}

/** With `lost`, the row is written with no hint to the other processes, as when their connection for hints is down. */
async function set(installation: Installation, aim: Aim, lost: boolean): Promise<{ id: string }> {
  const { platform, admin } = installation;
  if (!lost) return restOf(installation)('POST', '/stops', { reason: 'Drill', ...aim });
  return platform.db.stopSwitch.create({
    data: { name: 'Drill', reason: 'Drill', authorId: admin.principal.id, ...aim },
  });
}

/** `npm run bench -- containment`: how long after a switch is set the last call arrives from two other processes. */
export default async function containment(): Promise<void> {
  if (!process.env.DATABASE_URL) throw new Error('Several processes need PostgreSQL. Set DATABASE_URL.');
  const [installation, fixtures] = [await install({}, 'web'), await startFixtures()];
  const others = [1, 2].map(() =>
    spawnNode(['bin/signalbox.js', 'serve'], installation.settings, /is ready/),
  );
  const rest = restOf(installation);
  fixtures.faults.toolMs = TOOL_MS;
  try {
    const office = await furnish(installation, fixtures);
    await Promise.all(others.map(({ ready }) => ready));

    async function measure(aim: Aim, watched: Watched, lost: boolean): Promise<number> {
      for (let started = 0; started < RUNS; started++)
        await rest('POST', '/runs', LONG_RUN).then(() => setTimeout(TOOL_MS / RUNS));
      const count = watched(fixtures.seen).length;
      while (watched(fixtures.seen).length < count + RUNS) await setTimeout(50);
      const { id } = await set(installation, aim, lost);
      const setAt = Date.now();
      await setTimeout(WATCH_MS);
      const last = Math.max(setAt, ...watched(fixtures.seen).map(({ at }) => at));
      await rest('DELETE', `/stops/${id}`);
      return last - setAt;
    }
    // A switch on something else shows that the calls would have gone on.
    const unstoppedMs = await measure(
      { scope: 'tool', targetId: office.toolIds.purge },
      ({ drafts }) => drafts,
      false,
    );
    const rows = [];
    for (const [aim, watched] of switchesOf(office))
      rows.push({
        switch: aim.scope,
        lastCallMs: await measure(aim, watched, false),
        withHintLostMs: await measure(aim, watched, true),
      });
    console.table(rows);
    const worstMs = Math.max(
      ...rows.flatMap(({ lastCallMs, withHintLostMs }) => [lastCallMs, withHintLostMs]),
    );
    console.log(JSON.stringify({ worstMs, unstoppedMs }));
    if (worstMs > LIMIT_MS || unstoppedMs <= LIMIT_MS) process.exitCode = 1;
  } finally {
    await Promise.all(others.map((other) => other.stop()));
    await installation.remove();
    fixtures.close();
  }
}
