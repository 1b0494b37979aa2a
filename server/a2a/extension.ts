import { z } from 'zod';
import { tierSchema } from '../domain/capability';
import { HOUR_MS } from '../domain/durations';
import { usdSchema } from '../domain/money';
import { MOST_SOURCES, resultStatusSchema, sourceSchema } from '../domain/result';

/** Ours. docs/agents.md defines it. */
export const SIGNALBOX_EXTENSION = 'urn:signalbox:a2a:v1';
/** The A2A project's, which carries contracts. */
export const SCHEMAS_EXTENSION = 'https://a2a-protocol.org/extensions/media-type-schemas/v1';

/** The response header in which an agent that sends no heartbeats reports its vitals. */
export const VITALS_HEADER = 'signalbox-health';

/** What a card says about one of its skills. */
export const claimsSchema = z.object({
  riskTier: tierSchema.optional(),
  idempotent: z.boolean().optional(),
  costUsd: usdSchema.optional(),
  timeoutMs: z.int().min(1).max(HOUR_MS).optional(),
});
export type Claims = z.infer<typeof claimsSchema>;

/** What a reply says about itself. A field that cannot be read is dropped: the work is already done. */
export const reportSchema = z.object({
  status: resultStatusSchema.optional().catch(undefined),
  confidence: z.number().min(0).max(1).optional().catch(undefined),
  costUsd: usdSchema.optional().catch(undefined),
  missingInputs: z.array(z.string().max(200)).max(100).optional().catch(undefined),
  sources: z
    .array(sourceSchema.nullable().catch(null))
    .transform((sources) => sources.filter((source) => source !== null).slice(0, MOST_SOURCES))
    .optional()
    .catch(undefined),
});
