import { z } from 'zod';
import { principalOfKey } from '../access/api-keys';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { noteDenial } from '../access/records';
import { newToken } from '../access/tokens';
import { notFound } from '../domain/errors';
import { can } from '../domain/roles';
import { sha256 } from '../evidence/digest';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';
import { pickUseCase } from '../policy/use-cases';
import { agentStream, managedAgent } from '../registry/ownership';
import { GatewayError } from './errors';
import { agentActor, payerOfPrincipal, type Payer } from './payer';

const PREFIX = 'sbm_';

export const modelKeySchema = z.object({
  id: z.string(),
  hint: z.string(),
  useCaseKey: z.string(),
  createdAt: z.string(),
});

/** Makes the key with which an agent calls models outside a run. The secret is returned once. */
export async function createModelKey(
  caller: Caller,
  { agentId, useCase }: { agentId: string; useCase?: string },
): Promise<{ id: string; secret: string }> {
  const { key: useCaseKey } = await pickUseCase(caller, useCase);
  return command(caller, 'agents.manage', async (tx) => {
    await managedAgent(tx.db, caller.principal, agentId);
    const secret = `${PREFIX}${newToken()}`;
    const { id } = await tx.db.modelKey.create({
      data: { agentId, useCaseKey, hash: sha256(secret), hint: secret.slice(0, 8), createdAt: tx.now },
    });
    const event = await tx.record(agentStream(agentId), {
      type: 'model_key.created',
      data: { keyId: id, useCaseKey },
    });
    return { result: { id, secret }, event };
  });
}

export async function listModelKeys(
  caller: Caller,
  agentId: string,
): Promise<z.infer<typeof modelKeySchema>[]> {
  demand(caller, 'agents.manage');
  const { db } = caller.platform;
  await managedAgent(db, caller.principal, agentId);
  const keys = await db.modelKey.findMany({ where: { agentId, revokedAt: null }, orderBy: { id: 'desc' } });
  return keys.map(({ id, hint, useCaseKey, createdAt }) => ({
    id,
    hint,
    useCaseKey,
    createdAt: createdAt.toISOString(),
  }));
}

export function revokeModelKey(
  caller: Caller,
  { agentId, id }: { agentId: string; id: string },
): Promise<{ id: string }> {
  return command(caller, 'agents.manage', async (tx) => {
    await managedAgent(tx.db, caller.principal, agentId);
    const { count } = await tx.db.modelKey.updateMany({
      where: { id, agentId, revokedAt: null },
      data: { revokedAt: tx.now },
    });
    if (count === 0) throw notFound('key');
    tx.hint('policy');
    return {
      result: { id },
      event: await tx.record(agentStream(agentId), { type: 'model_key.revoked', data: { keyId: id } }),
    };
  });
}

/** The agent that a key was made for, and the key's use case. */
export async function agentOfKey(
  { db }: Platform,
  secret: string,
): Promise<{ id: string; name: string; teamId: string; useCaseKey: string } | null> {
  const key =
    secret.startsWith(PREFIX) &&
    (await db.modelKey.findUnique({ where: { hash: sha256(secret), revokedAt: null } }));
  if (!key) return null;
  const { id, name, teamId } = await db.agent.findUniqueOrThrow({ where: { id: key.agentId } });
  return { id, name, teamId, useCaseKey: key.useCaseKey };
}

async function findPayer(platform: Platform, secret: string): Promise<Payer> {
  const agent = await agentOfKey(platform, secret);
  if (agent)
    return {
      actor: agentActor(agent.id),
      agentId: agent.id,
      teamId: agent.teamId,
      useCaseKey: agent.useCaseKey,
    };
  const principal = await principalOfKey(platform, secret);
  if (principal && can(principal, 'models.call')) return payerOfPrincipal(principal);
  await noteDenial(platform, principal && { platform, principal }, 'models.call');
  if (!principal) throw new GatewayError('invalid_api_key', 'The key is unknown, expired or revoked.');
  throw new GatewayError('forbidden', 'The roles of this key do not allow model calls.');
}

/** Filled as keys are shown, and dropped whole like any view, so a revoked key works for a second at most. */
const payersView = view('policy', () => Promise.resolve(new Map<string, Promise<Payer>>()));

/** Who pays for the calls that are made with an agent's model key or with an API key. */
export async function payerOfKey(platform: Platform, secret: string): Promise<Payer> {
  const payers = await payersView(platform);
  const payer = payers.get(secret) ?? findPayer(platform, secret);
  payers.set(secret, payer);
  return payer;
}
