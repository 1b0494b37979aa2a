import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { keyedRouteSchema, modelPriceSchema, targetsIn, upstreamKindSchema } from '../../domain/model-route';
import { publicUrl } from '../../platform/platform';
import { quoteOf } from '../prices';
import { currentRoutes } from '../routes';
import { toUpstream } from '../upstreams';

export const overviewSchema = z.object({
  gatewayUrl: z.string(),
  upstreams: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      kind: upstreamKindSchema,
      baseUrl: z.string(),
      hasKey: z.boolean(),
      selfHosted: z.boolean(),
      models: z.array(z.string()),
      testedAt: z.string().nullable(),
      testError: z.string().nullable(),
      /** Of each model that a route names or that has an override. */
      prices: z.array(
        modelPriceSchema.extend({ source: z.enum(['override', 'self_hosted', 'table', 'assumed']) }),
      ),
    }),
  ),
  routes: z.array(keyedRouteSchema.extend({ version: z.int() })),
});

export async function modelsOverview(caller: Caller): Promise<z.infer<typeof overviewSchema>> {
  demand(caller, 'models.manage');
  const { platform } = caller;
  const routes = [...(await currentRoutes(platform)).values()].map(({ body, ...route }) => ({
    ...body,
    ...route,
  }));
  const targets = routes.flatMap(targetsIn);
  const rows = await platform.db.upstream.findMany({ orderBy: { id: 'asc' } });
  const upstreams = rows.map((row) => {
    const upstream = toUpstream(platform.keys, row);
    const { key, overrides, ...shown } = upstream;
    const routed = targets.filter(({ upstreamId }) => upstreamId === row.id).map(({ model }) => model);
    return {
      ...shown,
      hasKey: key !== null,
      models: row.models,
      testError: row.testError,
      testedAt: row.testedAt?.toISOString() ?? null,
      prices: [...new Set([...routed, ...overrides.keys()])].map((model) => ({
        model,
        ...quoteOf(upstream, model),
      })),
    };
  });
  return { gatewayUrl: `${publicUrl(platform)}/v1`, upstreams, routes };
}
