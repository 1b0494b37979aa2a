import { z } from 'zod';
import type { PayloadRef } from '../../../domain/event';
import type { JsonObject } from '../../../domain/json';
import { stepInputSchema, stepResultSchema } from '../../../domain/result';
import { describeReason, reasonSchema, stepStatusSchema } from '../../../domain/run-status';
import { canonicalJson } from '../../../evidence/digest';
import { stepStatusOf } from '../../../runs/machine/read';
import type { RunState } from '../../../runs/machine/state';
import { inWords } from '../../story/narrate';

const sideSchema = z.object({
  /** What the gate and the people behind it made of the step. */
  gate: z.string(),
  status: stepStatusSchema,
  explanation: z.string().nullable(),
  input: stepInputSchema.nullable(),
  output: stepResultSchema.nullable(),
});
type Side = z.infer<typeof sideSchema>;

export const comparedSchema = z.object({
  stepId: z.string(),
  name: z.string(),
  tier: z.int(),
  /** Null on the side whose plan has no such step. */
  original: sideSchema.nullable(),
  replayed: sideSchema.nullable(),
  differs: z.array(z.enum(['input', 'gate', 'output', 'status'])),
  /** Where the replayed output came from. */
  origin: z.enum(['recorded', 'replaced', 'called_again']).nullable(),
});
type Compared = z.infer<typeof comparedSchema>;

export interface Path {
  state: RunState;
  events: { type: string; data?: JsonObject; payloads?: Record<string, PayloadRef> }[];
}

function gateOf(events: Path['events']): string {
  const [first] = events.filter(({ type }) => type === 'step.proposed' || type === 'call.sent');
  if (!first) return 'Not sent';
  const { clearedBy } = first.data ?? {};
  if (first.type === 'call.sent')
    return typeof clearedBy === 'string' ? `Cleared by “${clearedBy}”` : 'Allowed';
  const { outcome, edited } = events.find(({ type }) => type === 'step.reviewed')?.data ?? {};
  return typeof outcome === 'string'
    ? `Held, then ${edited ? 'edited and ' : ''}${inWords(outcome)}`
    : 'Held for a person';
}

function sideOf({ state, events }: Path, stepId: string, content: Map<string, unknown>): Side | null {
  const step = state.steps.find(({ id }) => id === stepId);
  if (!step) return null;
  const own = events.filter(({ data }) => data?.stepId === stepId);
  const input = own.find(({ payloads }) => payloads?.input)?.payloads?.input;
  const { phase } = step;
  const reason = 'reason' in phase ? reasonSchema.parse(phase.reason) : null;
  return {
    gate: gateOf(own),
    status: stepStatusOf(step),
    explanation: reason && describeReason(reason),
    input: stepInputSchema.safeParse(content.get(input?.id ?? '')).data ?? null,
    output:
      stepResultSchema.safeParse(content.get((phase.is === 'completed' && phase.result?.id) || '')).data ??
      null,
  };
}

/** Two paths through one plan, step by step. */
export function compare(
  paths: { original: Path; replayed: Path },
  origins: Map<string, Compared['origin']>,
  content: Map<string, unknown>,
): Compared[] {
  const steps = new Map(
    [...paths.original.state.steps, ...paths.replayed.state.steps].map((step) => [step.id, step]),
  );
  return [...steps.values()].map(({ id: stepId, name, tier }) => {
    const [original, replayed] = [
      sideOf(paths.original, stepId, content),
      sideOf(paths.replayed, stepId, content),
    ];
    const differs = (['input', 'gate', 'output', 'status'] as const).filter((aspect) => {
      const [was, is] = [original?.[aspect] ?? null, replayed?.[aspect] ?? null];
      // A step that one side never reached has no input or output there to have changed.
      return (
        (aspect === 'gate' || aspect === 'status' || (was && is)) && canonicalJson(was) !== canonicalJson(is)
      );
    });
    return { stepId, name, tier, original, replayed, differs, origin: origins.get(stepId) ?? null };
  });
}
