import { v7 as uuidv7 } from 'uuid';
import type { Caller } from '../access/caller';
import type { Capability } from '../domain/capability';
import type { Envelope } from '../domain/envelope';
import { Refusal } from '../domain/errors';
import type { JsonObject } from '../domain/json';
import type { Reason } from '../domain/run-status';
import type { PriorityMode } from '../domain/use-case';
import { INSERT_EVENTS, append, type EventDraft } from '../evidence/append';
import { EVENT_ROWS } from '../evidence/rows';
import type { Payer } from '../models/payer';
import type { Registry } from '../registry/view';
import type { StepToken } from './step-token';

/** Whoever is at the MCP endpoint: an agent inside a step, an agent with its own key, or an API key. */
export interface ToolCaller extends Caller {
  payer: Payer;
  /** For an agent, `callerAgentIds` ends with its id. */
  envelope: Envelope;
  release: number;
  priorityMode: PriorityMode;
  step?: StepToken;
}

/** The version of each tool that the caller is pinned to. Of two teams' pins, one that can be called comes first. */
export function entitledTools(
  { principal, payer: { agentId } }: ToolCaller,
  registry: Registry,
): Map<string, Capability> {
  const tools = new Map<string, Capability>();
  for (const capability of (agentId ? [agentId] : principal.teamIds).flatMap(
    (id) => registry.entitled.get(id) ?? [],
  )) {
    if (tools.get(capability.key)?.tool?.changed !== false) tools.set(capability.key, capability);
  }
  return tools;
}

export const stepIsOver = (): Refusal =>
  new Refusal('unauthenticated', 'The step token is unknown, or its step is over.');

/** It names the call's hold too. */
export const newToolCallStream = (): string => `tool_call:${uuidv7()}`;

export function toolDraft(
  { payer: { agentId, teamId, useCaseKey, run }, release }: ToolCaller,
  type: string,
  capability: Capability | undefined,
  facts: JsonObject,
): EventDraft {
  const data = {
    agentId,
    teamId,
    useCaseKey,
    stepId: run?.stepId,
    spentBy: run ? 'run' : 'background',
    capabilityId: capability?.id,
    serverId: capability?.agentId,
    key: capability?.key,
    version: capability?.version,
    tier: capability?.tier,
  };
  return { type, release, runId: run?.runId, parents: run?.parents, data: Object.assign(data, facts) };
}

/** Records something that the caller asked for and that has no hold to be settled with. */
export async function recordAsk({ platform, payer }: ToolCaller, draft: EventDraft): Promise<void> {
  const event = append({ stream: newToolCallStream(), seq: 0, hash: null }, draft, payer.actor, new Date());
  await platform.pool.query({
    name: 'tool-ask',
    text: INSERT_EVENTS,
    values: EVENT_ROWS.values([event]),
  });
}

export interface ToolRefusal {
  is: 'refused';
  reason: Reason;
  message: string;
}

export async function refuseTool(
  caller: ToolCaller,
  capability: Capability | undefined,
  { reason, message }: Omit<ToolRefusal, 'is'>,
): Promise<ToolRefusal> {
  await recordAsk(caller, toolDraft(caller, 'tool.refused', capability, { reason }));
  return { is: 'refused', reason, message };
}
