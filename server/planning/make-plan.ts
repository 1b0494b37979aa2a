import type { RunContext } from '../calls/context';
import type { EventRef, PayloadRef } from '../domain/event';
import type { NearMiss, Plan } from '../domain/plan';
import type { Reason } from '../domain/run-status';
import { sha256 } from '../evidence/digest';
import { planRequest } from './builtin/plan';
import { validatePlan, type StepOutline } from './validate';
import { declaredPlan } from './workflows/declared';

export interface MadePlan {
  plan: PayloadRef;
  source: Plan['source'];
  origin?: Plan['origin'];
  shape: string;
  outline: StepOutline[];
}

/** A finished step of an earlier run, whose result stands in this one. */
export interface KeptStep {
  stepId: string;
  capabilityId?: string;
  agentId?: string;
  result?: PayloadRef;
  confidence?: number;
  cause: EventRef;
}

export type Planned =
  | ({ ok: true; kept: KeptStep[] } & MadePlan)
  | { ok: false; reason: Reason; detail?: PayloadRef; nearest: NearMiss[] };

/** Names the graph of skills, whatever its steps are called and whatever values they carry. */
function shapeOf(outline: StepOutline[]): string {
  const families = new Map(outline.map(({ id, family }) => [id, family]));
  const edges = outline.map(({ family, after }) =>
    [family, ...after.map((id) => families.get(id)).sort()].join(),
  );
  return sha256(edges.sort().join(' ')).slice(0, 16);
}

export function sealPlan(
  run: RunContext,
  { plan, outline }: { plan: Plan; outline: StepOutline[] },
): MadePlan {
  return {
    plan: run.content.put(plan),
    source: plan.source,
    origin: plan.origin,
    shape: shapeOf(outline),
    outline,
  };
}

async function propose(run: RunContext): Promise<{ plan: Plan | null; nearest: NearMiss[] }> {
  const { platform, principal, request, envelope } = run;
  if (request.rerun) return { plan: request.rerun.plan, nearest: [] };
  const declared = await declaredPlan(run);
  if (declared) return declared;
  return planRequest(platform, principal, request, envelope);
}

export async function makePlan(run: RunContext): Promise<Planned> {
  const { content, request } = run;
  const { plan, nearest } = await propose(run);
  if (!plan) return { ok: false, reason: 'nothing_fits', nearest };
  const checked = validatePlan(run, plan);
  if ('reason' in checked)
    return { ok: false, reason: checked.reason, detail: content.put(checked.message), nearest: [] };
  const kept = (request.rerun?.kept ?? []).map(({ result, ...step }) => ({
    ...step,
    result: result && content.put(result),
    confidence: result?.confidence,
  }));
  return { ok: true, kept, ...sealPlan(run, checked) };
}
