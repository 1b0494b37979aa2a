import { cpus } from 'node:os';
import { GRAINS, bucketOf } from '../server/insights/buckets';
import { HANDOFFS, RUNS, USAGE, addFacts, type Fact } from '../server/insights/rollups';
import { install, type Installation } from './support/installation';
import { median, quantile, rounded } from './support/load';

const DAYS = 60;
const [TEAMS, AGENTS, WORKFLOWS, STEPS] = [8, 40, 30, 3];
const ROUNDS = 20;
const QUARTER_MS = GRAINS[0] * 60_000;
/** Its days begin at none of the larger buckets' edges, which is the most work. */
const ZONE = 'Asia/Kathmandu';

/** Adds the facts of `runs` runs, spread evenly. Resolves with the id of the busiest agent. */
async function fill({ platform: { db }, admin }: Installation, runs: number): Promise<string> {
  const teams = await db.team.createManyAndReturn({
    data: Array.from({ length: TEAMS }, (_, n) => ({ name: `Team ${n}` })),
  });
  const teamOf = (n: number): string => teams[n % TEAMS]?.id ?? '';
  const agents = await db.agent.createManyAndReturn({
    data: Array.from({ length: AGENTS }, (_, n) => ({
      name: `Agent ${n}`,
      description: '',
      teamId: teamOf(n),
      ownerId: admin.principal.id,
    })),
  });
  // The first agent takes part in every workflow.
  const agentOf = (workflow: number, step: number): string =>
    agents[(step * (workflow + 1)) % AGENTS]?.id ?? '';

  const quarters = DAYS * 96;
  const end = bucketOf(Date.now(), GRAINS[0]);
  for (let first = 0; first < quarters; first += 96) {
    const [usage, ended, handoffs]: [Fact<typeof USAGE>[], Fact<typeof RUNS>[], Fact<typeof HANDOFFS>[]] = [
      [],
      [],
      [],
    ];
    for (let run = Math.ceil((first * runs) / quarters); run < ((first + 96) * runs) / quarters; run++) {
      // Each team has ten workflows, some of them shared.
      const [team, nth] = [run % TEAMS, Math.floor(run / TEAMS) % 10];
      const workflow = (3 * team + nth) % WORKFLOWS;
      const where = {
        at: end - Math.floor((run * quarters) / runs) * QUARTER_MS,
        teamId: teamOf(team),
        shape: `w${workflow}`,
      };
      ended.push({ ...where, runs: 1, completed: 1, spentMicros: 3000 });
      for (let step = 0; step < STEPS; step++) {
        const agentId = agentOf(workflow, step);
        usage.push({
          ...where,
          agentId,
          calls: 1,
          successes: 1,
          found: 1,
          picked: 1,
          costMicros: 1000,
          latencyMs: 200,
        });
        if (step > 0)
          handoffs.push({
            ...where,
            fromAgentId: agentOf(workflow, step - 1),
            toAgentId: agentId,
            handoffs: 1,
          });
      }
    }
    await Promise.all([
      addFacts(db, USAGE, usage),
      addFacts(db, RUNS, ended),
      addFacts(db, HANDOFFS, handoffs),
    ]);
  }
  return agentOf(0, 0);
}

export default async function adoption([runs = '1000000']: string[]): Promise<void> {
  const installation = await install();
  try {
    const { url, key, platform } = installation;
    const database = platform.embedded ? 'PGlite' : 'PostgreSQL';
    console.log(`Rollups of ${runs} runs over ${DAYS} days on ${database}, ${cpus().length} cores`);
    const id = await fill(installation, Number(runs));
    const from = new Date(Date.now() - 365 * 86_400_000).toISOString().slice(0, 10);
    const screens = {
      'Adoption, 30 days': ['adoption', {}],
      'Adoption, a year': ['adoption', { from }],
      'Busiest agent': ['agentUsage', { id }],
      Catalog: ['catalog', {}],
    } as const;
    const table: Record<string, { p50Ms: number; p95Ms: number }> = {};
    for (const [screen, [procedure, input]] of Object.entries(screens)) {
      const query = new URLSearchParams({ input: JSON.stringify({ ...input, zone: ZONE }) });
      const times: number[] = [];
      for (let round = -2; round < ROUNDS; round++) {
        const started = performance.now();
        const response = await fetch(`${url}/api/trpc/insights.${procedure}?${query}`, {
          headers: { authorization: `Bearer ${key}` },
        });
        const body = await response.text();
        if (!response.ok) throw new Error(body);
        if (round >= 0) times.push(performance.now() - started);
      }
      table[screen] = { p50Ms: rounded(median(times), 0), p95Ms: rounded(quantile(times, 0.95), 0) };
    }
    console.table(table);
    console.log(
      JSON.stringify({
        worstP95Ms: Math.max(...Object.values(table).map(({ p95Ms }) => p95Ms)),
        runs: Number(runs),
        database,
      }),
    );
  } finally {
    await installation.remove();
  }
}
