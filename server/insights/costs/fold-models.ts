import { eventsIn, takeEvents } from '../../evidence/cursor';
import type { Platform } from '../../platform/platform';
import { transaction, type Tx } from '../../platform/transaction';
import { addFacts, type Fact } from '../rollups';
import { SPEND } from './rollups';

const PAGE = 5000;

/** Model and tool calls can come by the thousand each second, so the database adds them up and none is read back. */
async function foldPage(tx: Tx): Promise<boolean> {
  const { listed, ranges, more } = await takeEvents(tx, 'model-costs', PAGE);
  if (!listed.some(({ type }) => type === 'model.called' || type === 'tool.called')) return more;
  const [{ facts }] = await tx.db.$queryRaw<[{ facts: Fact<typeof SPEND>[] | null }]>`
    SELECT json_agg(sums) AS facts FROM (
      SELECT extract(epoch FROM date_trunc('minute', e.at)) * 1000 AS at, d."teamId", d."useCaseKey",
        coalesce(d."agentId", '') AS "agentId", coalesce(d.model, '') AS model, d."spentBy" AS source, count(*) AS calls,
        sum(d."meteredMicros") FILTER (WHERE d.basis = 'metered') AS "meteredMicros",
        sum(d."meteredMicros") FILTER (WHERE d.basis IN ('estimated', 'assumed')) AS "estimatedMicros",
        sum(d."meteredMicros") FILTER (WHERE d.basis = 'quoted') AS "declaredMicros",
        sum(d.tokens) AS tokens, sum(u.input + u."cacheRead" + u."cacheWrite") AS "promptTokens",
        sum(u."cacheRead") AS "cachedTokens", sum(d."repeatedTokens") AS "repeatedTokens",
        sum(d."repeatedMicros") AS "repeatedMicros"
      FROM ${eventsIn(ranges)},
        json_to_record(CASE WHEN e.type IN ('model.called', 'tool.called') THEN e.body->'data' END) AS d(
          "teamId" text, "useCaseKey" text, "agentId" text, model text, "spentBy" text, basis text, usage json,
          "meteredMicros" bigint, tokens bigint, "repeatedTokens" bigint, "repeatedMicros" bigint),
        json_to_record(d.usage) AS u(input bigint, "cacheRead" bigint, "cacheWrite" bigint)
      WHERE e.type IN ('model.called', 'tool.called')
      GROUP BY 1, 2, 3, 4, 5, 6
    ) sums`;
  await addFacts(tx.db, SPEND, facts ?? []);
  return more;
}

export async function foldModelCalls(platform: Platform): Promise<void> {
  while (await transaction(platform, foldPage));
}
