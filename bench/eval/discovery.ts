import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { storePayload } from '../../server/evidence/payloads';
import { transaction } from '../../server/platform/transaction';
import { findCapabilities } from '../../server/registry/discovery/find';
import { addLessons } from '../../server/registry/discovery/lessons';
import { refreshVocabularies } from '../../server/registry/discovery/vocabulary';
import { registerAgent } from '../../server/registry/cards/register';
import type { Installation } from '../support/installation';
import { rounded } from '../support/load';
import { indexed, installForSearch } from '../support/search';

const DEPTH = 5;
const PAST_REQUESTS = 10;

const agentsSchema = z.array(z.object({ id: z.string(), name: z.string(), description: z.string() }));
const querySchema = z.object({ query: z.string(), relevant: z.array(z.string()) });
type Query = z.infer<typeof querySchema>;

interface DataSet {
  agents: z.infer<typeof agentsSchema>;
  queries: Query[];
  history: Query[];
  absent: Set<string>;
}

function readDataSet(folder: string): DataSet {
  const read = (name: string): string =>
    existsSync(join(folder, name)) ? new TextDecoder().decode(readFileSync(join(folder, name))) : '';
  const lines = (name: string): Query[] =>
    read(name)
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => querySchema.parse(JSON.parse(line)));
  return {
    agents: agentsSchema.parse(JSON.parse(read('agents.json'))),
    queries: lines('queries.jsonl'),
    history: lines('history.jsonl'),
    absent: new Set(z.array(z.string()).parse(JSON.parse(read('absent.json') || '[]'))),
  };
}

/** Registers each agent from a card with one skill. Resolves with the data set's id for each capability. */
async function register(
  { admin, platform, url }: Installation,
  agents: DataSet['agents'],
): Promise<Map<string, string>> {
  const labels = new Map<string, string>();
  for (const [index, { id, name, description }] of agents.entries()) {
    const card = {
      name,
      description,
      version: '1',
      protocolVersion: '0.3.0',
      url: `${url}/never-called/${index}`,
      skills: [{ id: name, name, description }],
    };
    // A serverless agent is not probed.
    const { versionId } = await registerAgent(admin, { card, serverless: true, riskTier: 1, costUsd: 0 });
    labels.set((await platform.db.capability.findFirstOrThrow({ where: { versionId } })).id, id);
  }
  return labels;
}

/** Gives each skill its past requests, through the door that a finished run uses. */
async function teach(
  { platform }: Installation,
  labels: Map<string, string>,
  history: Query[],
): Promise<void> {
  for (const [capabilityId, label] of labels) {
    const served = history.filter(({ relevant }) => relevant.includes(label)).slice(0, PAST_REQUESTS);
    await transaction(platform, async (tx) => {
      const lessons = [];
      for (const { query: text } of served) {
        const { id } = await storePayload(
          tx,
          { text },
          { retention: 'content', caseId: null, runId: null, subjects: [] },
        );
        lessons.push({ capabilityId, payloadId: id });
      }
      await addLessons(tx, lessons);
    });
  }
  await refreshVocabularies(platform);
}

const gainOf = (hits: boolean[]): number =>
  hits.reduce((sum, hit, rank) => sum + Number(hit) / Math.log2(rank + 2), 0);
const meanOf = (values: number[]): number | null =>
  values.length > 0 ? rounded(values.reduce((a, b) => a + b) / values.length, 4) : null;

type Scores = Record<'ndcg5' | 'noFitRefused' | 'fitKept', number | null>;

/** Ranks among all the agents, then asks what fits while the absent ones are retired. */
async function measure(
  { platform, admin }: Installation,
  labels: Map<string, string>,
  { queries, absent }: DataSet,
): Promise<Scores> {
  const absentIds = [...labels].flatMap(([capabilityId, label]) => (absent.has(label) ? capabilityId : []));
  async function askAll(
    status: 'active' | 'retired',
  ): Promise<(Query & { fits: boolean; ranked: string[] })[]> {
    await platform.db.agentVersion.updateMany({
      where: { capabilities: { some: { id: { in: absentIds } } } },
      data: { status },
    });
    await indexed(platform);
    const answers = [];
    for (const query of queries) {
      const { fits, items } = await findCapabilities(platform, admin.principal, {
        text: query.query,
        limit: DEPTH,
      });
      answers.push({
        ...query,
        fits,
        ranked: items.map(({ capability }) => labels.get(capability.id) ?? ''),
      });
    }
    return answers;
  }
  const ranking = (await askAll('active')).filter(({ relevant }) => relevant.length > 0);
  const fitting = await askAll('retired');
  const hasFit = ({ relevant }: Query): boolean => relevant.some((label) => !absent.has(label));
  return {
    ndcg5: meanOf(
      ranking.map(
        ({ ranked, relevant }) =>
          gainOf(ranked.map((label) => relevant.includes(label))) /
          gainOf(relevant.slice(0, DEPTH).map(() => true)),
      ),
    ),
    noFitRefused: meanOf(fitting.filter((query) => !hasFit(query)).map(({ fits }) => Number(!fits))),
    fitKept: meanOf(fitting.filter(hasFit).map(({ fits }) => Number(fits))),
  };
}

export default async function discovery([folder]: string[]): Promise<void> {
  if (!folder || !['agents.json', 'queries.jsonl'].every((name) => existsSync(join(folder, name)))) {
    console.error('Usage: npm run eval -- discovery DIR, where DIR holds agents.json and queries.jsonl');
    process.exitCode = 2;
    return;
  }
  const data = readDataSet(folder);
  const installation = await installForSearch();
  try {
    const { model } = installation;
    console.log(`${data.agents.length} agents, ${data.queries.length} queries. Embedding model: ${model}`);
    const labels = await register(installation, data.agents);
    const cards = await measure(installation, labels, data);
    await teach(installation, labels, data.history);
    const taught = await measure(installation, labels, data);
    console.table({ 'Descriptions alone': cards, [`With ${PAST_REQUESTS} past requests each`]: taught });
    const withHistory = Object.entries(taught).map(([name, value]) => [`${name}WithHistory`, value]);
    console.log(JSON.stringify({ ...cards, ...Object.fromEntries(withHistory), model }));
  } finally {
    await installation.remove();
  }
}
