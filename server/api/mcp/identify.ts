import { LRUCache } from 'lru-cache';
import { v7 as uuidv7 } from 'uuid';
import { principalOfKey } from '../../access/api-keys';
import { demand } from '../../access/caller';
import { loadPrincipal } from '../../access/principals';
import { noteDenial } from '../../access/records';
import { STEP_TOKEN_PREFIX, payerOfToken, readStepToken, type StepToken } from '../../calls/step-token';
import type { ToolCaller } from '../../calls/tool-caller';
import { envelopeSchema, type Envelope } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import { readPath } from '../../domain/json';
import type { Principal } from '../../domain/principal';
import { agentOfKey } from '../../models/keys';
import { agentActor, payerOfPrincipal } from '../../models/payer';
import { perPlatform, type Platform } from '../../platform/platform';
import { view } from '../../platform/view';
import { pickUseCase } from '../../policy/use-cases';

/** Filled as callers come, and dropped whole like any view, so a revoked key works for a second at most. */
const principalsView = view('policy', () => Promise.resolve(new Map<string, Promise<Principal | null>>()));

async function remembered(
  platform: Platform,
  name: string,
  load: () => Promise<Principal | null>,
): Promise<Principal | null> {
  const principals = await principalsView(platform);
  const principal = principals.get(name) ?? load();
  principals.set(name, principal);
  return principal;
}

/** By step token. A run's envelope does not change while a call of it is open. */
const envelopesOf = perPlatform(
  ({ db }) =>
    new LRUCache<string, Envelope, StepToken>({
      max: 5000,
      ignoreFetchAbort: true,
      async fetchMethod(_name, _stale, { context: { runId, agentId } }) {
        const { state } = await db.run.findUniqueOrThrow({ where: { id: runId }, select: { state: true } });
        const envelope = envelopeSchema.parse(readPath(state, 'envelope'));
        return { ...envelope, callerAgentIds: [...(envelope.callerAgentIds ?? []), agentId] };
      },
    }),
);

async function inStep(platform: Platform, token: string): Promise<ToolCaller> {
  const step = await readStepToken(platform, token);
  const principal =
    step &&
    (await remembered(platform, step.principalId, () => loadPrincipal(platform.db, step.principalId)));
  if (!step || !principal)
    throw new Refusal('unauthenticated', 'The step token is unknown, or its step is over.');
  const { key, attempt, release, priorityMode } = step;
  const envelope = await envelopesOf(platform).forceFetch(`${key} ${attempt}`, { context: step });
  return { platform, principal, step, envelope, release, priorityMode, payer: payerOfToken(step) };
}

/** An agent that works outside a run is its own requester, under the use case of its key. */
async function principalOfAgentKey(platform: Platform, secret: string): Promise<Principal | null> {
  const { db } = platform;
  const agent = await agentOfKey(platform, secret);
  if (!agent) return null;
  const { id, name, teamId, useCaseKey } = agent;
  const blank = { grants: [], otherTeamIds: [], groups: [], useCaseKeys: [] };
  await db.principal.createMany({
    data: { id, name, teamId, kind: 'agent', roles: ['requester'], ...blank },
    skipDuplicates: true,
  });
  const principal = await loadPrincipal(db, id);
  return principal && { ...principal, name, teamId, teamIds: [teamId], useCaseKeys: [useCaseKey] };
}

async function withKey(platform: Platform, secret: string): Promise<ToolCaller> {
  const principal = await remembered(
    platform,
    `key ${secret}`,
    async () => (await principalOfAgentKey(platform, secret)) ?? principalOfKey(platform, secret),
  );
  if (!principal) {
    await noteDenial(platform, null, 'api_key');
    throw new Refusal('unauthenticated', 'The key is unknown, expired or revoked.');
  }
  demand({ platform, principal }, 'runs.start');
  const { key: useCaseKey, body, release } = await pickUseCase({ platform, principal }, undefined);
  const agentId = principal.kind === 'agent' ? principal.id : null;
  const payer = payerOfPrincipal(principal);
  return {
    platform,
    principal,
    release,
    priorityMode: body.priorityMode,
    payer: agentId ? { ...payer, agentId, actor: agentActor(agentId) } : payer,
    envelope: {
      useCaseKey,
      principalId: principal.id,
      caseId: uuidv7(),
      callerAgentIds: agentId ? [agentId] : undefined,
      ...body.limits,
    },
  };
}

/** Cookies are not read here, so no page can make a browser call a tool. */
export function identify(platform: Platform, authorization = ''): Promise<ToolCaller> {
  const secret = /^Bearer +(\S+)/i.exec(authorization)?.[1];
  if (!secret)
    throw new Refusal('unauthenticated', 'Send a step token or a key as "Authorization: Bearer KEY".');
  return secret.startsWith(STEP_TOKEN_PREFIX) ? inStep(platform, secret) : withKey(platform, secret);
}
