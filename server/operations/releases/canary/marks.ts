import type { EventBody } from '../../../domain/event';
import type { Rate } from '../../../domain/release';
import { endStateOf, reasonSchema, type Reason } from '../../../domain/run-status';

/** These count wherever they turn up, even in a run that goes on to answer. */
const FOR_REASON: Partial<Record<Reason, Rate>> = {
  invalid_arguments: 'invalidCalls',
  invalid_plan: 'invalidCalls',
  precondition: 'invalidCalls',
  tool_changed: 'invalidCalls',
  no_valid_source: 'unsourced',
  not_permitted: 'denials',
  tier_ceiling: 'denials',
  data_domain: 'denials',
  workflow_required: 'denials',
  approval_void: 'denials',
};

/** Endings that are errors though their state is not `failed`. A stop switch is nobody's error. */
const LIMITS: Reason[] = [
  'deadline',
  'too_slow',
  'over_budget',
  'step_limit',
  'depth_limit',
  'end_state_forbidden',
];

export const MARKED_TYPES = [
  'call.returned',
  'tool.called',
  'tool.refused',
  'step.failed',
  'step.skipped',
  'step.reviewed',
  'plan.passed_over',
  'run.ended',
  'run.marked_wrong',
];

/** The measure that one event of a run counts towards. Sources and queue items need more than the event. */
export function markOf({ type, data }: Pick<EventBody, 'type' | 'data'>): Rate | undefined {
  if (type === 'run.marked_wrong') return 'errors';
  if (type === 'step.reviewed') return data.outcome === 'rejected' || data.edited ? 'overrides' : undefined;
  if (type === 'tool.refused' && !data.capabilityId) return 'invalidCalls';
  // A template that no longer fits is the cache's own affair.
  if (type === 'plan.passed_over' && data.source !== 'model') return undefined;
  const reason = reasonSchema.safeParse(data.reason ?? data.code).data;
  if (!reason) return undefined;
  if (FOR_REASON[reason] || type !== 'run.ended') return FOR_REASON[reason];
  if (endStateOf(reason) === 'referred') return 'referrals';
  return endStateOf(reason) === 'failed' || LIMITS.includes(reason) ? 'errors' : undefined;
}
