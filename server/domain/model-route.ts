import { z } from 'zod';
import { HOUR_MS } from './durations';
import { plainText } from './json';
import { priorityModeSchema } from './use-case';

export const upstreamKindSchema = z.enum(['openai', 'azure', 'anthropic', 'compatible']);
export type UpstreamKind = z.infer<typeof upstreamKindSchema>;

export const modelNameSchema = plainText(200).min(1);

const targetSchema = z.object({ upstreamId: z.uuid(), model: modelNameSchema });
export type Target = z.infer<typeof targetSchema>;

export const routeSchema = z.object({
  kind: z.enum(['chat', 'embedding']).default('chat'),
  /** In the order in which they are tried, once those preferred in the caller's priority mode have been. */
  targets: z
    .array(targetSchema.extend({ preferredIn: z.array(priorityModeSchema).default([]) }))
    .min(1)
    .max(10),
  maxOutputTokens: z.int().min(1).max(1_000_000).default(4096),
  /** How long a model may stay silent, before its reply or within it. */
  timeoutMs: z.int().min(100).max(HOUR_MS).default(120_000),
  /** The stronger model that answers when an output fails its check, and a pattern that the check adds. */
  cascade: targetSchema
    .extend({ mustMatch: plainText(500).default('') })
    .nullable()
    .default(null),
});
export type Route = z.infer<typeof routeSchema>;

/** A route may take a model's name, so that a client which cannot change its model still works. */
export const routeKeySchema = z
  .string()
  .regex(/^[a-z][a-z\d._-]{0,63}$/, 'must be lower-case letters, digits, ".", "_" or "-"');

export const keyedRouteSchema = routeSchema.extend({ key: routeKeySchema });
export type KeyedRoute = z.infer<typeof keyedRouteSchema>;

export const ROUTE_DEFAULTS = routeSchema.omit({ targets: true }).parse({});

export function targetsIn({ targets, cascade }: Route): Target[] {
  return cascade ? [...targets, cascade] : targets;
}

const rateSchema = z.number().min(0).max(100_000);

/** Dollars for a million tokens, which is also micros for one. */
export const priceSchema = z.object({
  input: rateSchema,
  output: rateSchema,
  cacheRead: rateSchema.optional(),
  cacheWrite: rateSchema.optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const modelPriceSchema = priceSchema.extend({ model: modelNameSchema });
