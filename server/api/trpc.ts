import type { IncomingMessage } from 'node:http';
import { initTRPC, type TRPCError } from '@trpc/server';
import type { OpenApiMeta, OpenApiMethod } from 'trpc-to-openapi';
import { z } from 'zod';
import type { Caller } from '../access/caller';
import { noteDenial } from '../access/records';
import type { Platform } from '../platform/platform';
import { authenticate, authenticateDelegable } from './authenticate';
import { demandShallow, toApiError } from './errors';
import { withinRate } from './rate';
import { unstorableRefusal } from './unstorable';

export interface Context {
  platform: Platform;
  request: IncomingMessage;
  /** Refuses when the request has no valid key or session. */
  authenticate(): Promise<Caller>;
}

export function createContext(platform: Platform, request: IncomingMessage): Context {
  let caller: Promise<Caller> | undefined;
  return {
    platform,
    request,
    authenticate: () => (caller ??= authenticate(platform, request).then(withinRate)),
  };
}

/** Puts a call that the caller may not make on record. */
export async function noteIfDenied(ctx: Context, error: TRPCError, operation: string): Promise<void> {
  if (error.code !== 'FORBIDDEN') return;
  await noteDenial(ctx.platform, await ctx.authenticate().catch(() => null), operation);
}

// `isDev` would put stack traces in replies.
const t = initTRPC.context<Context>().meta<OpenApiMeta>().create({ isDev: false });

export const router = t.router;

/** For the few calls that come before anyone can be signed in. */
export const publicProcedure = t.procedure.use(async ({ ctx, path, getRawInput, next }) => {
  const result = await next();
  if (result.ok) return result;
  const input = await getRawInput().catch(() => null);
  const error = toApiError(unstorableRefusal(result.error.cause, input) ?? result.error);
  await noteIfDenied(ctx, error, path);
  if (error.code === 'INTERNAL_SERVER_ERROR')
    ctx.platform.log.error({ err: error.cause, path }, 'A call failed');
  throw error;
});

const refuseDeepInput = t.middleware(async ({ getRawInput, next }) => {
  demandShallow(await getRawInput());
  return next();
});

/** Knows who is calling. What they may do is checked by the function that it calls. */
export const procedure = publicProcedure
  .use(async ({ ctx, next }) => next({ ctx: { caller: await ctx.authenticate() } }))
  .use(refuseDeepInput);

/** Also open to an agent that holds a step token, for the child runs of its step. */
export const delegableProcedure = publicProcedure
  .use(async ({ ctx, next }) =>
    next({ ctx: { caller: withinRate(await authenticateDelegable(ctx.platform, ctx.request)) } }),
  )
  .use(refuseDeepInput);

/** Also serves a procedure under /api/v1. It then needs both an input and an output schema. */
export function rest(method: OpenApiMethod, path: `/${string}`, summary: string): OpenApiMeta {
  return { openapi: { method, path, summary, tags: [path.split('/')[1] ?? ''], protect: true } };
}

export const PEOPLE_ONLY = 'It takes the session of a signed-in person. An API key cannot do this.';

/** A route that only a signed-in person's session may call. The function behind it is what refuses a key. */
export function personalRest(method: OpenApiMethod, path: `/${string}`, summary: string): OpenApiMeta {
  return { openapi: { ...rest(method, path, summary).openapi, method, path, description: PEOPLE_ONLY } };
}

export const byId = z.object({ id: z.uuid() });

export function listOf<T extends z.ZodType>(item: T): z.ZodObject<{ items: z.ZodArray<T> }> {
  return z.object({ items: z.array(item) });
}
