import type { RunContext } from '../calls/context';
import type { PayloadRef } from '../domain/event';
import type { NearMiss, Plan } from '../domain/plan';
import type { Reason } from '../domain/run-status';
import { sha256 } from '../evidence/digest';
import { planRequest } from './builtin/plan';
import { validatePlan, type StepOutline } from './validate';
import { planOfWorkflow } from './workflow';

export type Planned =
  | { ok: true; plan: PayloadRef; source: Plan['source']; shape: string; outline: StepOutline[] }
  | { ok: false; reason: Reason; detail?: PayloadRef; nearest: NearMiss[] };

/** Names the graph of skills, whatever its steps are called and whatever values they carry. */
function shapeOf(outline: StepOutline[]): string {
  const families = new Map(outline.map(({ id, family }) => [id, family]));
  const edges = outline.map(({ family, after }) =>
    [family, ...after.map((id) => families.get(id)).sort()].join(),
  );
  return sha256(edges.sort().join(' ')).slice(0, 16);
}

export async function makePlan(run: RunContext): Promise<Planned> {
  const { platform, principal, request, envelope, content } = run;
  const { plan, nearest } = request.workflow
    ? { plan: await planOfWorkflow(run, request.workflow), nearest: [] }
    : await planRequest(platform, principal, request, envelope);
  if (!plan) return { ok: false, reason: 'nothing_fits', nearest };
  const checked = validatePlan(run, plan);
  if ('reason' in checked)
    return { ok: false, reason: checked.reason, detail: content.put(checked.message), nearest: [] };
  const { outline } = checked;
  return { ok: true, plan: content.put(checked.plan), source: plan.source, shape: shapeOf(outline), outline };
}
