import { parseArgs } from 'node:util';
import { limitsSchema } from '../server/domain/envelope';
import { DEFAULT_USE_CASE } from '../server/domain/use-case';
import { cacheSavings } from '../server/insights/plan-cache/savings';
import { cacheFactsSchema } from '../server/planning/cache/facts';
import { shelfOf } from '../server/planning/cache/library';
import { dryContextOf } from '../server/planning/dry-context';
import { propose } from '../server/planning/make-plan';
import { currentRelease } from '../server/policy/configuration';
import { cacheCaughtUp } from '../server/testing/plan-cache';
import { EXAMPLES_EACH, crowdShelf } from './plan-cache/crowd';
import { openOffice, type Office } from './plan-cache/office';
import { MODEL_LATENCY_MS } from './plan-cache/stand-ins';
import { trafficOf, type Request } from './plan-cache/traffic';
import { quantile, rounded } from './support/load';
import { seededRandom } from './support/random';

const NEW_SHARE = 0.1;
const TIMED = 300;

/** All that runs spent went on planning, since the agent is free. */
async function spend(office: Office, traffic: Request[]): Promise<{ usd: number; wrongPlans: number }> {
  const wrongPlans = await office.serve(traffic);
  const { _sum: sums } = await office.platform.db.run.aggregate({ _sum: { spentMicros: true } });
  return { usd: Number(sums.spentMicros) / 1e6, wrongPlans };
}

/** From the request's text to a validated plan, its embedding included. */
async function timeHits({ admin, platform }: Office, requests: Request[]): Promise<number[]> {
  const envelope = {
    ...limitsSchema.parse({}),
    principalId: admin.principal.id,
    caseId: '',
    useCaseKey: DEFAULT_USE_CASE,
  };
  const terms = { envelope, release: await currentRelease(platform), priorityMode: 'smart_fast' as const };
  const times: number[] = [];
  for (const { text } of requests) {
    const run = await dryContextOf(admin, { request: { text, input: {} }, ...terms });
    const started = performance.now();
    const { facts } = await propose(run);
    const ms = performance.now() - started;
    if (cacheFactsSchema.safeParse(facts?.cache).data?.hit) times.push(ms);
  }
  return times;
}

export default async function planCache(args: string[]): Promise<void> {
  const options = {
    requests: { type: 'string', default: '1500' },
    templates: { type: 'string', default: '10000' },
  } as const;
  const { values } = parseArgs({ args, options });
  const [count, templates] = [Number(values.requests), Number(values.templates)];
  const random = seededRandom(1);
  const traffic = trafficOf(random, count, NEW_SHARE);

  const plain = await openOffice('off');
  const without = await spend(plain, traffic).finally(plain.remove);
  const office = await openOffice('on');
  try {
    const { platform, admin, model } = office;
    const cached = await spend(office, traffic);
    const { hits, savedUsd } = await cacheSavings(admin, { zone: 'UTC' });
    console.log(
      `${count} requests from an empty cache, ${MODEL_LATENCY_MS} ms a plan. Embedding model: ${model}`,
    );
    console.table({
      'Cache off': { ...without, hits: 0, savedUsd: 0 },
      'Cache on': { ...cached, hits, savedUsd },
    });

    await crowdShelf(platform, templates, random);
    await cacheCaughtUp(platform);
    const held = shelfOf(platform, { teamId: admin.principal.teamId, useCaseKey: DEFAULT_USE_CASE })?.shelf
      .templates.size;
    const times = await timeHits(office, trafficOf(random, count + TIMED, 0).slice(count));
    const [hitP50Ms, hitP95Ms] = [0.5, 0.95].map((share) => rounded(quantile(times, share)));
    console.table({
      [`${held} templates, ${EXAMPLES_EACH} or more examples each`]: {
        asked: TIMED,
        hits: times.length,
        hitP50Ms,
        hitP95Ms,
      },
    });
    const costReduction = rounded(1 - cached.usd / without.usd, 4);
    const hitRate = rounded(hits / count, 4);
    console.log(
      JSON.stringify({
        hitP50Ms,
        hitP95Ms,
        templates: held,
        costReduction,
        hitRate,
        wrongPlans: cached.wrongPlans,
        model,
      }),
    );
  } finally {
    await office.remove();
  }
}
