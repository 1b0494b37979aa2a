import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { isJsonObject } from '../../domain/json';
import { endStateSchema } from '../../domain/run-status';
import type { Fact } from '../../insights/rollups';
import { isAgentFault } from '../../registry/reputation/run-facts';
import type { CALLS, MODELS, OUTCOMES } from './rollups';

// Every call of every run passes through here, so fields are picked out rather than parsed.
const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const figure = (value: unknown): number => (typeof value === 'number' ? Math.round(value) : 0);

const BROKEN_REPLIES = ['contract_violation', 'bad_reply'];

/** For `call.returned` and `tool.called`. */
export function callFact({ at, data }: EventBody, useCaseKey: string): Fact<typeof CALLS> {
  const reason = text(data.reason);
  return {
    at: Date.parse(at),
    capabilityId: text(data.capabilityId),
    useCaseKey,
    calls: 1,
    failures: Number(reason === 'tool_error' || isAgentFault({ outcome: text(data.outcome), reason })),
    brokenHandoffs: Number(BROKEN_REPLIES.includes(reason)),
    latencyMs: figure(data.latencyMs),
  };
}

/** For `tool.refused`, and a step that failed on its arguments. */
export function refusalFact({ at, data }: EventBody, useCaseKey: string): Fact<typeof CALLS> {
  return {
    at: Date.parse(at),
    capabilityId: text(data.capabilityId),
    useCaseKey,
    refused: 1,
    brokenHandoffs: Number(data.reason === 'invalid_arguments'),
  };
}

/** Redacting what a caller sent is routine, so it is no trigger. */
function wasTriggered(findings: unknown): boolean {
  if (!isJsonObject(findings)) return false;
  const { injection, masked } = findings;
  return (
    (Array.isArray(injection) && injection.length > 0) ||
    (isJsonObject(masked) && Object.keys(masked).length > 0)
  );
}

/** For `model.called` and `model.refused`. */
export function modelFact({ at, type, data }: EventBody): Fact<typeof MODELS> {
  const called = type === 'model.called';
  // A request ends with the answer that its caller got, or with a refusal.
  const last = !called || (data.outcome === 'succeeded' && !data.fault);
  return {
    at: Date.parse(at),
    route: text(data.route),
    agentId: text(data.agentId),
    useCaseKey: text(data.useCaseKey),
    calls: Number(called),
    failures: Number(text(data.outcome).startsWith('upstream_')),
    requests: Number(last),
    triggers: Number(last && wasTriggered(data.guardrails)),
    latencyMs: figure(data.latencyMs),
    tokens: figure(data.tokens),
  };
}

const graphSchema = z.array(z.object({ id: z.string(), after: z.array(z.string()) }));

/** The most steps that lie equally deep, and so can run side by side. Steps come in plan order. */
export function fanOutOf(steps: z.infer<typeof graphSchema>): number {
  const depths = new Map<string, number>();
  const widths: number[] = [];
  for (const { id, after } of steps) {
    const depth = Math.max(-1, ...after.map((before) => depths.get(before) ?? -1)) + 1;
    depths.set(id, depth);
    widths[depth] = (widths[depth] ?? 0) + 1;
  }
  return Math.max(0, ...widths);
}

/** For `run.created`, `plan.made` and `run.ended`. */
export function outcomeFact({ at: time, type, data }: EventBody, useCaseKey: string): Fact<typeof OUTCOMES> {
  const at = Date.parse(time);
  if (type === 'run.created') return { at, useCaseKey, started: 1 };
  if (type === 'plan.made') {
    const steps = graphSchema.parse(data.steps);
    return { at, useCaseKey, plans: 1, steps: steps.length, fanOut: fanOutOf(steps) };
  }
  return {
    at,
    useCaseKey,
    [endStateSchema.parse(data.status)]: 1,
    stopped: Number(data.reason === 'stopped'),
    diverted: Number(data.reason === 'diverted' || data.reason === 'source_stopped'),
  };
}
