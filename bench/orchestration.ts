import { setTimeout as sleep } from 'node:timers/promises';
import {
  CHAIN,
  FAN_OUT,
  registerResponders,
  restRunner,
  signalboxRunner,
  type Runner,
} from './orchestration/runners';
import { peerSide, servePeer, type Side } from './orchestration/peer';
import { serveResponders } from './orchestration/responders';
import { install, type Installation } from './support/installation';
import { closedLoop, median, rounded, type Round } from './support/load';
import { spawnNode, spawnWorker } from './support/processes';

const IN_FLIGHT = 32;
const ROUNDS = 5;
const ROUND_SECONDS = 4;
/** Lets background work, such as sealing and dashboards, finish before the other side is timed. */
const PAUSE_MS = 1200;

interface Figures {
  'runs/s': number;
  'p50 ms': number;
  'CPU ms/run': number;
}

const sideOf =
  (runner: Runner): Side =>
  (inFlight, seconds) =>
    closedLoop(runner, inFlight, seconds);

/** Times the runners in turn, round after round, and gives each one's medians. */
async function interleave<Name extends string>(
  runners: Record<Name, Side>,
  inFlight: number,
  rounds: number,
): Promise<Record<Name, Figures>> {
  const sides = Object.entries<Side>(runners).map(([name, runner]) => ({
    name,
    runner,
    rounds: [] as Round[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const side of sides) {
      const measured = await side.runner(inFlight, inFlight === 1 ? ROUND_SECONDS / 2 : ROUND_SECONDS);
      // The first round only warms up.
      if (round > 0) side.rounds.push(measured);
      await sleep(PAUSE_MS);
    }
  }
  const figuresOf = (all: Round[]): Figures => ({
    'runs/s': rounded(median(all.map(({ perSecond }) => perSecond)), 1),
    'p50 ms': rounded(median(all.flatMap(({ latenciesMs }) => latenciesMs)), 1),
    'CPU ms/run': rounded(median(all.map(({ cpuMsEach }) => cpuMsEach))),
  });
  return Object.fromEntries(sides.map((side) => [side.name, figuresOf(side.rounds)])) as Record<
    Name,
    Figures
  >;
}

async function using<T>(
  installation: Installation,
  origin: string,
  measure: (site: Installation) => Promise<T>,
): Promise<T> {
  try {
    await registerResponders(installation, origin);
    const result = await measure(installation);
    const others = await installation.platform.db.run.count({
      where: { NOT: { reason: 'answered', spentMicros: 5000 } },
    });
    if (others > 0) throw new Error(`${others} runs did not complete their five steps.`);
    return result;
  } finally {
    await installation.remove();
  }
}

async function withTwoWorkers(site: Installation): Promise<Figures> {
  const workers = [spawnWorker(site.settings), spawnWorker(site.settings)];
  try {
    await Promise.all(workers.map(({ ready }) => ready));
    return (await interleave({ ours: sideOf(signalboxRunner(site, CHAIN)) }, IN_FLIGHT, 3)).ours;
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
  }
}

/** `quick` measures only the two figures that are compared. `peer` and `responders` are its other processes. */
export default async function orchestration([mode]: string[]): Promise<void> {
  if (mode === 'peer') return servePeer();
  if (mode === 'responders') return serveResponders();
  if (!process.env.DATABASE_URL) throw new Error('Set DATABASE_URL to a PostgreSQL server with pgvector.');
  const responders = spawnNode(['scripts/measure.js', 'bench', 'orchestration', 'responders'], {}, /^http/);
  const table: Record<string, Figures> = {};
  const both = (name: string, { ours, peer }: Record<'ours' | 'peer', Figures>): void =>
    void Object.assign(table, { [`${name}: Signalbox`]: ours, [`${name}: LangGraph.js`]: peer });
  try {
    const origin = await responders.ready;
    const { loaded, alone } = await using(await install(), origin, async (site) => {
      const chain = { ours: sideOf(signalboxRunner(site, CHAIN)), peer: await peerSide(site, CHAIN, origin) };
      const main = {
        loaded: await interleave(chain, IN_FLIGHT, ROUNDS),
        alone: await interleave(chain, 1, 3),
      };
      both('Chain, 32 in flight', main.loaded);
      both('Chain, 1 in flight', main.alone);
      if (mode === 'quick') return main;
      const fan = {
        ours: sideOf(signalboxRunner(site, FAN_OUT)),
        peer: await peerSide(site, FAN_OUT, origin),
      };
      both('Fan-out, 32 in flight', await interleave(fan, IN_FLIGHT, 3));
      Object.assign(
        table,
        await interleave({ 'Chain through REST': sideOf(restRunner(site, CHAIN)) }, IN_FLIGHT, 3),
      );
      return main;
    });
    if (mode !== 'quick') {
      table['Chain, two workers'] = await using(await install({}, 'web'), origin, withTwoWorkers);
      await using(await install({ DATABASE_URL: '' }), origin, async (site) => {
        Object.assign(
          table,
          await interleave({ 'Chain, embedded': sideOf(signalboxRunner(site, CHAIN)) }, IN_FLIGHT, 3),
        );
      });
    }
    console.table(table);
    const throughputRatio = rounded(loaded.ours['runs/s'] / loaded.peer['runs/s']);
    const latencyRatio = rounded(alone.ours['p50 ms'] / alone.peer['p50 ms']);
    console.log(JSON.stringify({ throughputRatio, latencyRatio, figures: table }));
  } finally {
    await responders.stop();
  }
}
