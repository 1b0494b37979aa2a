import { z } from 'zod';
import { jsonObjectSchema } from '../domain/json';
import { claimsSchema } from './extension';

export const MAX_SKILLS = 200;

export const wireSchema = z.object({
  transport: z.enum(['JSONRPC', 'HTTP+JSON']),
  protocolVersion: z.enum(['0.2', '0.3', '1.0']),
});

export const cardSkillSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  examples: z.array(z.string()),
  inputSchema: jsonObjectSchema.nullable(),
  outputSchema: jsonObjectSchema.nullable(),
  inputMediaType: z.string().nullable(),
  outputMediaType: z.string().nullable(),
  claims: claimsSchema,
});
export type CardSkill = z.infer<typeof cardSkillSchema>;

/** An agent card of any A2A version, in one shape. */
export const cardSchema = wireSchema.extend({
  name: z.string(),
  description: z.string(),
  version: z.string(),
  /** Null when the card names none that can be used, and the owner has supplied one. */
  endpoint: z.string().nullable(),
  tenant: z.string().nullable(),
  streaming: z.boolean(),
  push: z.boolean(),
  skills: z.array(cardSkillSchema),
  /** The kinds of credential that the agent asks for. */
  security: z.array(z.string()),
  /** The pinned key that signed the card. */
  signedBy: z.object({ kid: z.string(), thumbprint: z.string() }).nullable(),
});
export type Card = z.infer<typeof cardSchema>;

export interface CardReading {
  card: Card;
  /** What was repaired or left out, a sentence each. */
  warnings: string[];
}
