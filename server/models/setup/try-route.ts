import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { notFound } from '../../domain/errors';
import { currentRelease } from '../../policy/configuration';
import { chat } from '../chat';
import { embed } from '../embed';
import { GatewayError } from '../errors';
import { payerOfPrincipal } from '../payer';
import { currentRoutes } from '../routes';

export const trialSchema = z.object({
  error: z.string().nullable(),
  model: z.string().nullable(),
  fallback: z.boolean(),
  latencyMs: z.number(),
});

/** Makes one small, real call, which is charged to the caller's team. */
export async function tryRoute(caller: Caller, key: string): Promise<z.infer<typeof trialSchema>> {
  demand(caller, 'models.manage');
  const { platform, principal } = caller;
  const route = (await currentRoutes(platform)).get(key);
  if (!route) throw notFound('route');
  const [payer, content, started] = [
    { ...payerOfPrincipal(principal), release: await currentRelease(platform) },
    'Reply with the word OK.',
    performance.now(),
  ];
  const asked =
    route.body.kind === 'chat'
      ? chat(platform, payer, { model: key, messages: [{ role: 'user', content }], max_tokens: 256 })
      : embed(platform, payer, { model: key, input: content });
  const outcome = await asked.then(
    ({ model, marks }) => ({ error: null, model, fallback: marks.fallback }),
    (error: unknown) => {
      if (error instanceof GatewayError) return { error: error.message, model: null, fallback: false };
      throw error;
    },
  );
  return { ...outcome, latencyMs: Math.round(performance.now() - started) };
}
