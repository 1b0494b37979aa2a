import { z } from 'zod';
import { DEFAULT_TIMEOUT_MS, tierSchema } from './capability';
import { jsonObjectSchema, plainText } from './json';
import { usdSchema } from './money';

export const MCP_PATH = '/mcp';

export const transportSchema = z.enum(['http', 'stdio', 'builtin']);
export const holderKindSchema = z.enum(['agent', 'team']);

export const serverKeySchema = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,31}$/, 'must be up to 32 small letters, digits or "-", and begin with a letter');

/** All that a server says of a tool. Any change to it is a new version. */
export const definitionSchema = z.object({
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: jsonObjectSchema,
  outputSchema: jsonObjectSchema.optional(),
  annotations: jsonObjectSchema.optional(),
});
export type Definition = z.infer<typeof definitionSchema>;

/** What a precondition's CEL expression can read: the type, and the meaning. */
export const PRECONDITION_VARIABLES = {
  args: ['map', 'The call’s arguments. Test for one with has(args.name).'],
  requester: ['map', 'kind, roles, teamId and attributes of whoever the work is for.'],
  envelope: ['map', 'caseId and useCase.'],
} as const;

const preconditionSchema = z.object({
  /** Told to a caller who does not meet it. */
  name: plainText(200).min(1),
  when: plainText(2000).min(1),
});

/** What an owner decides about a tool. It holds for every version. */
export const termsSchema = z.object({
  riskTier: tierSchema.default(3),
  idempotent: z.boolean().default(false),
  dataDomains: z.array(plainText(64).min(1)).max(50).default([]),
  sideEffects: plainText(2000).default(''),
  /** How a person finds out whether a call took effect, and puts it right. */
  reconciliation: plainText(4000).default(''),
  preconditions: z.array(preconditionSchema).max(20).default([]),
  /** Argument name to the attribute of the requester that fixes it. */
  bindings: z.record(plainText(100).min(1), plainText(100).min(1)).default({}),
  /** Null is an unknown price, which is not zero. */
  costUsd: usdSchema.nullable().default(null),
  timeoutMs: z.int().min(100).max(600_000).default(DEFAULT_TIMEOUT_MS),
  /** Whether search finds it, and so whether a planner may choose it. A workflow can always name it. */
  discoverable: z.boolean().default(true),
});
export type Terms = z.infer<typeof termsSchema>;

export const lacksReconciliation = ({ riskTier, reconciliation }: Terms): boolean =>
  riskTier > 1 && reconciliation === '';

/** What a capability holds when it is one version of a tool. */
export interface ToolFacts extends Pick<Terms, 'preconditions' | 'sideEffects' | 'reconciliation'> {
  /** What its server calls it. */
  name: string;
  digest: string;
  /** Its server now lists another definition, or none. */
  changed: boolean;
  /** Who is pinned to this version. */
  agentIds: string[];
  teamIds: string[];
}
