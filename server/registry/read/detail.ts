import { z } from 'zod';
import { cardSchema, wireSchema } from '../../a2a/card';
import { changeSchema } from '../../a2a/card-diff';
import { claimsSchema } from '../../a2a/extension';
import { healthSchema, versionStatusSchema, vitalsSchema } from '../../domain/agent-health';
import { tierSchema } from '../../domain/capability';
import { reasonSchema } from '../../domain/run-status';
import { bindingsColumn, contractColumn } from '../skill-terms';

const named = z.object({ id: z.string(), name: z.string() });

export const skillDetailSchema = z.object({
  id: z.string(),
  key: z.string(),
  name: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  examples: z.array(z.string()),
  inputSchema: contractColumn,
  outputSchema: contractColumn,
  bindings: bindingsColumn,
  lookups: bindingsColumn,
  riskTier: tierSchema,
  classified: z.boolean(),
  idempotent: z.boolean(),
  delegates: z.boolean(),
  costUsd: z.number().nullable(),
  timeoutMs: z.number(),
  claims: claimsSchema,
  advice: z.array(z.string()),
  /** Whether a plan could be given this skill now. */
  offered: z.boolean(),
  /** A stop switch forbids this skill by name. */
  stopped: z.boolean(),
  /** The other agents in its family that the caller may use. */
  siblings: z.array(named),
});

export const instanceDetailSchema = wireSchema.extend({
  id: z.string(),
  /** Null, like the probe's error, for those who only use the agent. */
  endpoint: z.string().nullable(),
  state: healthSchema,
  serverless: z.boolean(),
  probedAt: z.string().nullable(),
  missedProbes: z.int(),
  goodProbes: z.int(),
  probeError: z.string().nullable(),
  vitals: vitalsSchema.nullable(),
});

export const versionDetailSchema = z.object({
  id: z.string(),
  version: z.string(),
  status: versionStatusSchema,
  health: healthSchema,
  createdAt: z.string(),
  signedBy: cardSchema.shape.signedBy,
  skills: z.array(skillDetailSchema),
  instances: z.array(instanceDetailSchema),
  /** Only for those who manage the agent. */
  card: z
    .object({
      url: z.string().nullable(),
      security: z.array(z.string()),
      warnings: z.array(z.string()),
      refreshedAt: z.string(),
      refreshError: z.string().nullable(),
      pending: z
        .object({ digest: z.string(), changes: z.array(changeSchema), warnings: z.array(z.string()) })
        .nullable(),
    })
    .nullable(),
});

export const agentDetailSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  team: named,
  owner: named,
  createdAt: z.string(),
  selfRegistered: z.boolean(),
  permittedRoles: z.array(z.string()),
  permittedTeams: z.array(named),
  dataDomains: z.array(z.string()),
  mayManage: z.boolean(),
  mayUse: z.boolean(),
  /** A stop switch forbids every call to it. */
  stopped: z.boolean(),
  /** Newest first. */
  versions: z.array(versionDetailSchema),
  lastFailure: z.object({ at: z.string(), reason: reasonSchema }).nullable(),
  /** Never the secrets. Empty for those who do not manage the agent. */
  credentials: z.array(
    z.object({ id: z.string(), kind: z.string(), origin: z.string(), createdAt: z.string() }),
  ),
  /** Whom it could be handed to. */
  possibleOwners: z.array(named),
});
export type AgentDetail = z.infer<typeof agentDetailSchema>;
