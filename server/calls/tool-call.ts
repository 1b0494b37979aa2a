import type { ContentBlock } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { WireError } from '../a2a/wire';
import { limitOf } from '../budget/allowance';
import { describeShortfall, refusalBy, windowsFor } from '../budget/in-force';
import { charge, reserve } from '../budget/ledger';
import { LEASE_MS, liveHolds } from '../budget/sweep';
import type { Capability } from '../domain/capability';
import type { JsonObject } from '../domain/json';
import { quoteOf } from '../domain/money';
import { stepResultSchema, type StepResult } from '../domain/result';
import { describeReason, type Reason } from '../domain/run-status';
import { callDigest, contractDigest } from '../evidence/call-digest';
import { createContent } from '../evidence/content';
import { scopeOf } from '../models/kept-content';
import { patiently } from '../platform/patiently';
import type { Registry } from '../registry/view';
import { listAhead, sendTool, type ToolReply } from '../tools/send';
import { resultOfError, resultOfReply } from './read-reply';
import {
  newToolCallStream,
  refuseTool,
  stepIsOver,
  toolDraft,
  type ToolCaller,
  type ToolRefusal,
} from './tool-caller';

export type ToolOutcome =
  | { is: 'done'; result: StepResult; blocks?: ContentBlock[]; note?: string }
  | { is: 'failed'; reason: Reason; message: string }
  | ToolRefusal;

/** A call that the gate has allowed. */
export interface AllowedCall {
  capability: Capability;
  args: JsonObject;
  rule: string | null;
}

async function send(
  caller: ToolCaller,
  registry: Registry,
  { capability, args }: AllowedCall,
  callKey: string,
): Promise<ToolReply | WireError> {
  const { platform, principal, envelope, release, payer, step } = caller;
  const now = Date.now();
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(),
    Math.min(capability.timeoutMs, (step?.expiresAt ?? Infinity) - now),
  );
  const context = {
    platform,
    principal,
    envelope,
    release,
    callKey,
    now,
    runId: step?.runId ?? null,
    stepId: step?.stepId ?? null,
    agentId: payer.agentId,
    signal: controller.signal,
  };
  try {
    return await sendTool(context, registry, capability, args);
  } catch (error) {
    if (error instanceof WireError) return error;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Reserves, sends, validates and settles a read that needs no person, as a model call is: its hold is the
 * record made before sending, and its event is written with its charge. Anything else needs a run's journal.
 */
export async function callToolDirectly(
  caller: ToolCaller,
  registry: Registry,
  allowed: AllowedCall,
): Promise<ToolOutcome> {
  const { platform, payer } = caller;
  const { capability, args, rule } = allowed;
  listAhead(platform, registry, capability);
  const id = newToolCallStream();
  const reservedMicros = quoteOf(capability.priceMicros);
  const content = createContent(platform, scopeOf(payer), Date.now);
  const input = content.put({ text: '', data: args });
  const facts = {
    rule,
    reservedMicros,
    contract: contractDigest(capability),
    digest: callDigest(capability, input.digest),
  };
  const draft = toolDraft(caller, 'tool.called', capability, facts);
  const windows = await windowsFor(platform, payer, Date.now());
  const hold = await reserve(platform, {
    id,
    micros: reservedMicros,
    // A step that ends finds the calls still under way by their tokens.
    tokens: payer.run && reservedMicros > 0 ? 1 : 0,
    leaseMs: LEASE_MS,
    limits: [...windows.map(({ limit }) => limit), ...(payer.run ? [limitOf(payer.run.allowance)] : [])],
    record: { actor: payer.actor, draft },
  });
  if (hold.is === 'short') {
    if (hold.of === 'closed') throw stepIsOver();
    const own = `The step’s allowance ${describeShortfall(hold)}.`;
    return refuseTool(
      caller,
      capability,
      refusalBy(windows, hold) ?? { reason: 'over_budget', message: own },
    );
  }

  liveHolds(platform).add(id);
  try {
    const started = performance.now();
    const reply = await send(caller, registry, allowed, id);
    const latencyMs = Math.round(performance.now() - started);
    const call = {
      capabilityId: capability.id,
      tier: capability.tier,
      idempotent: capability.idempotent,
      reservedMicros,
    };
    const ended =
      reply instanceof WireError
        ? resultOfError({ content, registry }, call, reply, {
            sent: reply.sent,
            abortedFor: undefined,
            latencyMs,
          })
        : resultOfReply({ content, registry }, call, reply, latencyMs);
    const success = ended.outcome === 'succeeded' ? ended : undefined;
    const failure = ended.outcome === 'failed' ? ended : undefined;
    const { outcome, costMicros, basis } = ended;
    const data = {
      ...draft.data,
      outcome,
      latencyMs,
      basis,
      status: success?.status,
      reason: failure?.reason,
      meteredMicros: costMicros,
    };
    const payloads = {
      input,
      ...(success && { result: success.result }),
      ...(failure?.detail && { detail: failure.detail }),
    };
    const spent = {
      id,
      micros: costMicros,
      tokens: 0,
      record: { actor: payer.actor, draft: { ...draft, data, payloads, sources: success?.sources } },
      payloads: content.takeNew(),
    };
    await patiently(platform, () => charge(platform, spent));
    if (success) {
      const blocks = reply instanceof WireError ? undefined : reply.blocks;
      return { is: 'done', result: await content.get(success.result, stepResultSchema), blocks };
    }
    const reason = failure?.reason ?? 'bad_reply';
    const message = failure?.detail ? await content.get(failure.detail, z.string()) : describeReason(reason);
    return { is: reason === 'tool_changed' ? 'refused' : 'failed', reason, message };
  } finally {
    liveHolds(platform).delete(id);
  }
}
