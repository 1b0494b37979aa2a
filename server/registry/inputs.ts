import { z } from 'zod';
import { claimsSchema } from '../a2a/extension';
import { jsonObjectSchema, plainText } from '../domain/json';
import { roleSchema } from '../domain/roles';

export const MAX_INSTANCES = 100;

/** Written as the URL parser would, so that two spellings of one address are one. */
export const addressSchema = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address' })
  .max(2000)
  .refine(
    (text) => !URL.parse(text)?.username && !URL.parse(text)?.password,
    'must not hold a user name or password',
  )
  .overwrite((text) => URL.parse(text.replace(/#.*/s, ''))?.href ?? text);

const secret = z
  .string()
  .trim()
  .regex(/^[ -~]{1,8000}$/, 'must be one line of plain ASCII');
const RESERVED_HEADERS =
  /^(host|connection|keep-alive|upgrade|expect|te|accept|transfer-encoding|content-.*|proxy-.*|(x-)?a2a-.*)$/i;
const origin = addressSchema.optional().describe('The only origin that it is sent to');

export const credentialSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('bearer'), origin, token: secret }),
  z.strictObject({
    kind: z.literal('api_key'),
    origin,
    header: z
      .string()
      .regex(/^[\w-]{1,100}$/, 'must be a header name')
      .refine((name) => !RESERVED_HEADERS.test(name), 'is a header that Signalbox sets itself')
      .default('X-API-Key'),
    key: secret,
  }),
  z.strictObject({
    kind: z.literal('oauth2'),
    origin,
    tokenUrl: addressSchema,
    clientId: secret,
    clientSecret: secret,
    scope: secret.optional(),
    audience: secret.optional(),
  }),
]);
export type CredentialInput = z.infer<typeof credentialSchema>;

/** What an owner decides about a skill. A field that is left out stays as it is. */
export const skillSettingsSchema = z.strictObject({
  ...claimsSchema.shape,
  costUsd: claimsSchema.shape.costUsd.nullable().describe('0 is free; null is unknown'),
  delegates: z.boolean().optional().describe('Whether it may start child runs'),
  contract: z
    .strictObject({
      input: jsonObjectSchema.nullable().optional(),
      output: jsonObjectSchema.nullable().optional(),
    })
    .optional(),
  bindings: z
    .record(plainText(200), plainText(200).min(1))
    .optional()
    .describe('Argument name to the attribute of the requester that fixes it'),
  lookups: z
    .record(plainText(200), plainText(200).min(1))
    .optional()
    .describe('Argument name to the id of the skill that must have returned its value'),
});
export type SkillSettings = z.infer<typeof skillSettingsSchema>;

/** The same for a whole card. The plain fields apply to every skill, and `skills` overrides them by id. */
export const cardSettingsSchema = z.object({
  ...skillSettingsSchema.omit({ contract: true, bindings: true, lookups: true }).shape,
  skills: z.record(z.string(), skillSettingsSchema).optional(),
  acceptClaims: z
    .boolean()
    .optional()
    .describe('Take the card’s word for each skill’s tier and retry safety'),
});
export type CardSettings = z.infer<typeof cardSettingsSchema>;

export const audienceSchema = z.object({
  permittedRoles: z.array(roleSchema).max(20).optional(),
  permittedTeamIds: z.array(z.uuid()).max(1000).optional(),
  dataDomains: z.array(plainText(100).min(1)).max(100).optional(),
});

export const cardSourceSchema = z.object({
  cardUrl: addressSchema.optional().describe('The card’s address, the agent’s, or its host’s'),
  card: z.union([jsonObjectSchema, z.string()]).optional().describe('The card itself, instead of cardUrl'),
  endpoint: addressSchema.optional().describe('Replaces the endpoint that the card names'),
  credential: credentialSchema.optional(),
  teamId: z.uuid().optional(),
  agentId: z.uuid().optional().describe('Takes the card as a version of this agent'),
});
export type CardSource = z.infer<typeof cardSourceSchema>;

// Strict, because a misspelt `permittedRoles` would otherwise open the agent to everyone.
export const registrationSchema = z.strictObject({
  ...cardSourceSchema.shape,
  ...cardSettingsSchema.shape,
  ...audienceSchema.shape,

  instances: z
    .array(addressSchema)
    .max(MAX_INSTANCES - 1)
    .optional()
    .describe('More endpoints that serve the same card'),
  serverless: z.boolean().optional(),
});
export type Registration = z.infer<typeof registrationSchema>;
