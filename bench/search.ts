import { randomUUID } from 'node:crypto';
import { cpus } from 'node:os';
import { v7 as uuidv7 } from 'uuid';
import { createKey } from '../server/access/api-keys';
import type { Platform } from '../server/platform/platform';
import { currentSpace } from '../server/search/embedder';
import { literalOf } from '../server/search/vector';
import { nearestSkills } from '../server/search/stored-vectors';
import type { Installation } from './support/installation';
import { median, quantile, rounded } from './support/load';
import { indexed, installForSearch } from './support/search';

const QUERIES = 200;
const WARM_UP = 20;
const DEPTH = 10;

const words = (list: string): string[] => list.split(', ');
const ACTIONS = words(
  'check, summarise, translate, forecast, archive, approve, search, draft, classify, schedule',
);
const THINGS = words(
  'invoices, contracts, shipments, payslips, job applications, support tickets, purchase orders, expense claims, ' +
    'press releases, safety inspections, customer surveys, software licences, insurance policies, tax returns, ' +
    'stock levels, travel bookings, training courses, sales leads, patent filings, energy bills, server logs, ' +
    'product photos, board minutes, warranty claims, lab results',
);
const PLACES = words(
  'Brazil, Canada, Chile, China, Denmark, Egypt, France, Germany, Ghana, Greece, India, Indonesia, Ireland, Italy, ' +
    'Japan, Kenya, Korea, Mexico, Morocco, Nigeria, Norway, Peru, Poland, Portugal, Spain, Sweden, Thailand, Turkey, ' +
    'Vietnam, Australia, Argentina, Austria, Belgium, Colombia, Finland, Hungary, Iceland, Malaysia, Romania, Singapore',
);
const OPENINGS = [
  'Please',
  'Could you',
  'Before the meeting tomorrow I need you to',
  'My manager asked me to find someone who can',
];

/** The nth of 10,000 different jobs, in an order that mixes them. */
function jobOf(n: number): { action: string; thing: string; place: string } {
  const mixed = (n * 7919) % 10_000;
  const pick = (list: string[], stride: number): string =>
    list[Math.floor(mixed / stride) % list.length] ?? '';
  return { action: pick(ACTIONS, 1), thing: pick(THINGS, 10), place: pick(PLACES, 250) };
}

/** One agent in a hundred is open to requesters, and the rest to admins alone. Resolves with the skills' ids. */
async function fill(
  { platform: { db }, admin: { principal }, url }: Installation,
  count: number,
): Promise<string[]> {
  const rows = Array.from({ length: count }, (_, n) => {
    const { action, thing, place } = jobOf(n);
    const [agentId, versionId, id] = [uuidv7(), uuidv7(), uuidv7()];
    return {
      n,
      agentId,
      versionId,
      id,
      name: `${action} ${thing}`,
      description: `Can ${action} ${thing} for our office in ${place}.`,
    };
  });
  const { teamId, id: ownerId } = principal;
  await db.agent.createMany({
    data: rows.map(({ n, agentId: id, description }) => ({
      id,
      teamId,
      ownerId,
      name: `Agent ${n}`,
      description,
      permittedRoles: isOpen(n) ? [] : ['admin'],
      permittedTeamIds: [],
      dataDomains: [],
    })),
  });
  await db.agentVersion.createMany({
    data: rows.map(({ agentId, versionId: id }) => ({ id, agentId, version: '1', card: {} })),
  });
  await db.instance.createMany({
    data: rows.map(({ versionId }) => ({
      versionId,
      endpoint: `${url}/never-called`,
      transport: 'JSONRPC',
      protocolVersion: '1.0',
      serverless: true,
    })),
  });
  await db.capability.createMany({
    data: rows.map(({ n, ...row }) => ({
      ...row,
      key: `skill-${n}`,
      family: randomUUID(),
      tags: [],
      examples: [],
      timeoutMs: 1000,
    })),
  });
  return rows.map(({ id }) => id);
}

const isOpen = (n: number): boolean => n % 101 === 0;

/** The share of the truly nearest skills that the product's vector query returns. Null with no model. */
async function vectorRecall(
  platform: Platform,
  text: string,
  visible: string[],
  all: boolean,
): Promise<number | null> {
  const space = currentSpace(platform);
  const [vector] = (await space?.embed([text])) ?? [];
  if (!space || !vector) return null;
  const found = await nearestSkills(platform, {
    model: space.id,
    vector,
    among: all ? { except: [] } : { only: visible },
    also: [],
  });
  const { rows } = await platform.pool.query<{ id: string }>(
    `SELECT "capabilityId" AS id FROM "Vector" WHERE "capabilityId" = ANY($2::uuid[]) ORDER BY (embedding <#> $1::vector) + 0 LIMIT ${DEPTH}`,
    [literalOf(vector), visible],
  );
  return rows.filter(({ id }) => found.some(({ capabilityId }) => capabilityId === id)).length / rows.length;
}

type Figures = Record<'p50Ms' | 'p95Ms' | 'found' | 'vectorRecall', number | null>;

/** Asks over HTTP for jobs that the caller may use. No text is asked twice, so each one is embedded. */
async function measure(
  { url, platform }: Installation,
  key: string,
  ids: string[],
  sees: (n: number) => boolean,
): Promise<Figures> {
  const visible = [...ids.keys()].filter(sees);
  const asked: { text: string; ms: number; found: boolean }[] = [];
  for (let turn = 0; turn < WARM_UP + QUERIES; turn++) {
    const n = visible[(turn * 37) % visible.length] ?? 0;
    const { action, thing, place } = jobOf(n);
    const text = `${OPENINGS[turn % OPENINGS.length]} ${action} the ${thing} that came in from ${place} last week, reference ${visible.length + turn}`;
    const started = performance.now();
    const response = await fetch(
      `${url}/api/v1/agents/search?${new URLSearchParams({ q: text, limit: String(DEPTH) })}`,
      { headers: { authorization: `Bearer ${key}` } },
    );
    const { items }: { items: { skillId: string }[] } = await response.json();
    const ms = performance.now() - started;
    if (items.some(({ skillId }) => !sees(Number(skillId.split('-')[1]))))
      throw new Error('Search showed an agent that the caller may not use.');
    if (turn >= WARM_UP)
      asked.push({ text, ms, found: items.some(({ skillId }) => skillId === `skill-${n}`) });
  }
  const recalls = [];
  for (const { text } of asked.slice(0, 50))
    recalls.push(
      await vectorRecall(
        platform,
        text,
        ids.filter((_, n) => sees(n)),
        visible.length === ids.length,
      ),
    );
  const times = asked.map(({ ms }) => ms);
  return {
    p50Ms: rounded(median(times), 1),
    p95Ms: rounded(quantile(times, 0.95), 1),
    found: asked.filter(({ found }) => found).length / asked.length,
    vectorRecall: recalls.includes(null)
      ? null
      : rounded(recalls.reduce((sum: number, recall) => sum + Number(recall), 0) / recalls.length, 3),
  };
}

export default async function search([count = '10000']: string[]): Promise<void> {
  const installation = await installForSearch();
  try {
    const { platform, admin, model } = installation;
    const database = platform.embedded ? 'PGlite' : 'PostgreSQL';
    console.log(`${count} agents on ${database}, ${cpus().length} cores. Embedding model: ${model}`);
    const ids = await fill(installation, Number(count));
    const started = performance.now();
    await indexed(platform);
    const indexSeconds = rounded((performance.now() - started) / 1000, 0);
    const { secret: key } = await createKey(admin, { name: 'Requester', roles: ['requester'] });
    const everything = await measure(installation, installation.key, ids, () => true);
    const narrow = await measure(installation, key, ids, isOpen);
    console.table({ 'Sees every agent': everything, 'Sees 1%': narrow });
    console.log(JSON.stringify({ ...everything, narrow, indexSeconds, agents: ids.length, database, model }));
  } finally {
    await installation.remove();
  }
}
