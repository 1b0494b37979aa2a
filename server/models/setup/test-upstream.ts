import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { notFound } from '../../domain/errors';
import { parseJson, storable } from '../../domain/json';
import { modelNameSchema } from '../../domain/model-route';
import type { Platform } from '../../platform/platform';
import { GatewayError } from '../errors';
import { exchange } from '../exchange';
import { toUpstream, type Upstream } from '../upstreams';
import { DIALECTS } from '../wire/dialect';

const TIMEOUT_MS = 10_000;
const MAX_MODELS = 2000;

const modelsSchema = z.array(z.object({ id: modelNameSchema }));
const listSchema = z.union([z.object({ data: modelsSchema }).transform(({ data }) => data), modelsSchema]);

export const testResultSchema = z.object({
  /** Null when the upstream answered. */
  error: z.string().nullable(),
  models: z.array(z.string()),
  latencyMs: z.number(),
});
export type TestResult = z.infer<typeof testResultSchema>;

/** Asks an upstream for its models, which tries its address and key and costs nothing. */
export async function probe(platform: Platform, upstream: Upstream): Promise<TestResult> {
  const started = performance.now();
  const result = (error: string | null, models: string[] = []): TestResult => ({
    error: error && storable(error),
    models,
    latencyMs: Math.round(performance.now() - started),
  });
  try {
    const body = await exchange(platform, {
      upstream,
      path: DIALECTS[upstream.kind].modelsPath,
      timeoutMs: TIMEOUT_MS,
    });
    const listed = listSchema.safeParse(parseJson(body?.toString() ?? '')).data;
    if (!listed) return result('The reply is not a list of models. The address usually ends in /v1.');
    return result(
      null,
      listed.slice(0, MAX_MODELS).map(({ id }) => id),
    );
  } catch (error) {
    if (error instanceof GatewayError) return result(error.message);
    throw error;
  }
}

export async function testUpstream(caller: Caller, id: string): Promise<TestResult> {
  demand(caller, 'models.manage');
  const { db, keys } = caller.platform;
  const row = await db.upstream.findUnique({ where: { id } });
  if (!row) throw notFound('upstream');
  const result = await probe(caller.platform, toUpstream(keys, row));
  await db.upstream.updateMany({
    where: { id },
    data: {
      testedAt: new Date(),
      testError: result.error,
      models: result.error || row.kind === 'azure' ? undefined : result.models,
    },
  });
  return result;
}
