import { toUsd } from '../../server/domain/money';
import { registerAgent } from '../../server/registry/cards/register';
import { registryView } from '../../server/registry/view';
import type { Installation } from '../support/installation';
import { indexed, installForSearch } from '../support/search';
import { readPlanningData, skillOf, type Tool } from './planning/data';
import { connectModel, plannerOf } from './planning/planner';
import { expectedGraph, f1Of, plannedGraph, type Graph } from './planning/score';

/** Nothing is ever sent: only plans are made, and a serverless agent is not probed. */
async function register({ admin, url }: Installation, tool: Tool, index: number): Promise<void> {
  const { contract, ...skill } = skillOf(tool);
  const { name, description } = skill;
  await registerAgent(admin, {
    card: {
      name,
      description,
      version: '1',
      url: `${url}/unused/${index}`,
      protocolVersion: '0.3.0',
      skills: [skill],
    },
    riskTier: 1,
    idempotent: true,
    costUsd: 0,
    serverless: true,
    skills: { [skill.id]: { contract } },
  });
}

const rounded = (share: number): number => Math.round(share * 1000) / 1000;

/** Measures planning against labelled graphs of tool calls: by the model that the environment names, or by none. */
export default async function evaluate([folder]: string[]): Promise<void> {
  if (!folder) {
    console.error('Usage: npm run -s eval -- planning DIR, where DIR holds tools.json and requests.jsonl');
    process.exit(2);
  }
  const { tools, cases } = await readPlanningData(folder);
  const installation = await installForSearch();
  const { platform, model } = installation;
  try {
    for (const [index, tool] of tools.entries()) await register(installation, tool, index);
    await registryView(platform, Date.now());
    await indexed(platform);

    const planningModel = await connectModel(installation);
    const plan = await plannerOf(installation);
    const results: { type: string; expected: Graph; planned: Graph; ms: number }[] = [];
    let [byModel, micros] = [0, 0];
    for (const one of cases) {
      const started = performance.now();
      const made = await plan(one.request);
      const ms = performance.now() - started;
      results.push({ type: one.type, expected: expectedGraph(one), planned: plannedGraph(made.plan), ms });
      byModel += Number(made.byModel);
      micros += made.micros;
    }

    const figuresOf = (some: typeof results): Record<string, number> => ({
      requests: some.length,
      nodeF1: rounded(f1Of(some, 'nodes')),
      edgeF1: rounded(f1Of(some, 'edges')),
      medianMs: Math.round(some.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(some.length / 2)] ?? 0),
    });
    const types = [...new Set(cases.map(({ type }) => type))].sort();
    const rows = types.map((type) => [type, figuresOf(results.filter((result) => result.type === type))]);
    console.table({ ...Object.fromEntries(rows), all: figuresOf(results) });
    const ofModel = planningModel && { planningModel, decidedByModel: byModel, planningUsd: toUsd(micros) };
    console.log(JSON.stringify({ ...figuresOf(results), tools: tools.length, model, ...ofModel }));
  } finally {
    await installation.remove();
  }
}
