import { z } from 'zod';
import { candidateSchema } from '../../domain/choice';
import { jsonObjectSchema } from '../../domain/json';
import { toUsd } from '../../domain/money';
import { stepInputSchema, stepResultSchema } from '../../domain/result';
import { reasonSchema } from '../../domain/run-status';
import type { Registry } from '../../registry/view';
import type { Step } from '../machine/state';
import type { RunEvent } from './facts';

const spanSchema = z.object({
  kind: z.enum(['call', 'review', 'input']),
  from: z.string(),
  /** Null while it lasts. */
  to: z.string().nullable(),
  /** For a call: the agent, and how it ended. */
  agentName: z.string().nullable(),
  outcome: z.string().nullable(),
  reason: reasonSchema.nullable(),
  latencyMs: z.number().nullable(),
  costUsd: z.number().nullable(),
});
type Span = z.infer<typeof spanSchema>;

export const stepStorySchema = z.object({
  id: z.string(),
  version: z.string().nullable(),
  toolId: z.string().nullable(),
  /** The winner first. */
  candidates: z.array(candidateSchema.extend({ agentName: z.string() })),
  inputSchema: jsonObjectSchema.nullable(),
  outputSchema: jsonObjectSchema.nullable(),
  input: stepInputSchema.nullable(),
  result: stepResultSchema.nullable(),
  /** What the agent or the gate said of a failure. */
  detail: z.string().nullable(),
  /** The budget that was left after its last call. */
  leftUsd: z.number().nullable(),
  /** Its calls and waits, in order. */
  spans: z.array(spanSchema),
});

const OPENS: Record<string, Span['kind']> = {
  'call.sent': 'call',
  'step.proposed': 'review',
  'step.in_doubt': 'review',
  'input.asked': 'input',
};

/** A call lasts until it returns, and a wait until the step's next event. */
function spansOf(events: RunEvent[], registry: Registry): Span[] {
  return events.flatMap(({ type, at, data }, index) => {
    const kind = OPENS[type];
    if (!kind) return [];
    const next =
      kind === 'call'
        ? events.find((event) => event.type === 'call.returned' && event.data.attempt === data.attempt)
        : events[index + 1];
    return {
      kind,
      from: at,
      to: next?.at ?? null,
      agentName: registry.byId.get(data.capabilityId ?? '')?.agentName ?? null,
      outcome: next?.data.outcome ?? null,
      reason: next?.data.reason ?? null,
      latencyMs: next?.data.latencyMs ?? null,
      costUsd: next?.data.costMicros === undefined ? null : toUsd(next.data.costMicros),
    };
  });
}

export function storyOf(
  step: Step,
  own: RunEvent[],
  registry: Registry,
  content: Map<string, unknown>,
): z.infer<typeof stepStorySchema> {
  const capability = registry.byId.get(step.capabilityId ?? '');
  const latest = <T>(name: string, schema: z.ZodType<T>): T | null =>
    schema
      .optional()
      .parse(content.get(own.findLast(({ payloads }) => payloads[name])?.payloads[name]?.id ?? '')) ?? null;
  const settled = own.findLast(({ type }) => type === 'call.returned');
  const candidates = own.findLast(({ data }) => data.candidates?.length)?.data.candidates ?? [];
  return {
    id: step.id,
    version: capability?.version ?? null,
    toolId: capability?.tool ? capability.family : null,
    candidates: candidates.map((one) => ({
      ...one,
      agentName: registry.byId.get(one.capabilityId)?.agentName ?? '',
    })),
    inputSchema: capability?.inputSchema ?? null,
    outputSchema: capability?.outputSchema ?? null,
    input: latest('input', stepInputSchema),
    result: latest('result', stepResultSchema),
    detail: step.phase.is === 'completed' ? null : latest('detail', z.string()),
    leftUsd: settled ? toUsd(Math.max(0, settled.data.leftMicros ?? 0)) : null,
    spans: spansOf(own, registry),
  };
}
