import { v7 as uuidv7 } from 'uuid';
import { principalOfKey } from '../../access/api-keys';
import { demand } from '../../access/caller';
import { NO_EXTRAS, loadPrincipal } from '../../access/principals';
import { noteDenial } from '../../access/records';
import { STEP_TOKEN_PREFIX, payerOfToken, readStepToken } from '../../calls/step-token';
import { stepIsOver, type ToolCaller } from '../../calls/tool-caller';
import { envelopeSchema } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import { readPath } from '../../domain/json';
import type { Principal } from '../../domain/principal';
import { agentOfKey } from '../../models/keys';
import { agentActor, payerOfPrincipal } from '../../models/payer';
import type { Platform } from '../../platform/platform';
import { view } from '../../platform/view';
import { pickUseCase } from '../../policy/use-cases';

/**
 * By token. It is filled as callers come and dropped whole like any view, so a revoked key works for a second at
 * most. A step that has ended can send nothing even then: the ledger and `startToolRun` ask for themselves.
 */
const callersView = view('policy', () => Promise.resolve(new Map<string, Promise<ToolCaller>>()));

async function inStep(platform: Platform, token: string): Promise<ToolCaller> {
  const { db } = platform;
  const step = await readStepToken(platform, token);
  const principal = step && (await loadPrincipal(db, step.principalId));
  if (!step || !principal) throw stepIsOver();
  const { runId, agentId, release, priorityMode } = step;
  const { state } = await db.run.findUniqueOrThrow({ where: { id: runId }, select: { state: true } });
  const limits = envelopeSchema.parse(readPath(state, 'envelope'));
  const envelope = { ...limits, callerAgentIds: [...(limits.callerAgentIds ?? []), agentId] };
  return { platform, principal, step, envelope, release, priorityMode, payer: payerOfToken(step) };
}

/** An agent that works outside a run is its own requester, under the use case of its key. */
async function principalOfAgentKey(platform: Platform, secret: string): Promise<Principal | null> {
  const { db } = platform;
  const agent = await agentOfKey(platform, secret);
  if (!agent) return null;
  const { id, name, teamId, useCaseKey } = agent;
  await db.principal.createMany({
    data: { id, name, teamId, kind: 'agent', roles: ['requester'], ...NO_EXTRAS },
    skipDuplicates: true,
  });
  const principal = await loadPrincipal(db, id);
  return principal && { ...principal, name, teamId, teamIds: [teamId], useCaseKeys: [useCaseKey] };
}

async function withKey(platform: Platform, secret: string): Promise<ToolCaller> {
  const principal = (await principalOfAgentKey(platform, secret)) ?? (await principalOfKey(platform, secret));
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
export async function identify(platform: Platform, authorization = ''): Promise<ToolCaller> {
  const secret = /^Bearer +(\S+)/i.exec(authorization)?.[1];
  if (!secret)
    throw new Refusal('unauthenticated', 'Send a step token or a key as "Authorization: Bearer KEY".');
  const callers = await callersView(platform);
  const caller =
    callers.get(secret) ?? (secret.startsWith(STEP_TOKEN_PREFIX) ? inStep : withKey)(platform, secret);
  callers.set(secret, caller);
  return caller;
}
