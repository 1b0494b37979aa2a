import { z } from 'zod';

export const END_STATES = [
  'completed',
  'refused',
  'failed',
  'referred',
  'policy_conflict',
  'expired',
  'cancelled',
] as const;
export const endStateSchema = z.enum(END_STATES);
export type EndState = z.infer<typeof endStateSchema>;

export const runStatusSchema = z.enum([
  'queued',
  'planning',
  'running',
  'waiting_review',
  'waiting_input',
  ...END_STATES,
]);
export type RunStatus = z.infer<typeof runStatusSchema>;

export function hasEnded(status: RunStatus): status is EndState {
  return END_STATES.some((state) => state === status);
}

export const stepStatusSchema = z.enum([
  'pending',
  'running',
  'waiting_review',
  'waiting_input',
  'completed',
  'failed',
  'skipped',
]);
export type StepStatus = z.infer<typeof stepStatusSchema>;

/** Every coded reason for which a run or step ends: the end state it leads to, and how it reads. */
export const REASONS = {
  answered: ['completed', 'Answered.'],
  partial_answer: ['completed', 'Answered in part.'],
  input_missing: ['completed', 'An earlier step did not find what this one needs.'],
  review_rejected: ['refused', 'A reviewer rejected the action.'],
  agent_refused: ['refused', 'The agent declined the request.'],
  nothing_fits: ['referred', 'No agent fits this request, so it was handed to a person.'],
  not_recovered: ['referred', 'The agents could not do the work, so it was handed to a person.'],
  low_confidence: ['referred', 'An agent was too unsure of its result, so the work was handed to a person.'],
  diverted: ['referred', 'An operator has diverted this kind of work to people for now.'],
  source_stopped: [
    'referred',
    'The work rests on a source that has been withdrawn, so it was handed to a person.',
  ],
  replan_limit: [
    'referred',
    'The plan failed again after it was changed twice, so it was handed to a person.',
  ],
  error_spike: ['failed', 'Too many of the run’s calls failed.'],
  loop: ['failed', 'The work was going round in a circle.'],
  outrun: ['failed', 'Another instance answered first.'],
  invalid_plan: ['failed', 'The plan cannot be run.'],
  unknown_capability: ['failed', 'No available agent offers a skill that the plan names.'],
  invalid_arguments: ['failed', 'The arguments do not meet the skill’s contract.'],
  contract_violation: ['failed', 'The agent’s reply broke its contract.'],
  agent_unreachable: ['failed', 'The agent could not be reached.'],
  agent_timeout: ['failed', 'The agent did not answer in time.'],
  agent_error: ['failed', 'The agent reported an error.'],
  agent_throttled: ['failed', 'The agent is taking too many requests.'],
  tool_error: ['failed', 'The tool reported an error.'],
  bad_reply: ['failed', 'The agent’s reply could not be read.'],
  auth_required: ['failed', 'The agent asked for credentials that it has not been given.'],
  earlier_step: ['failed', 'A step that it depends on did not finish.'],
  interrupted: ['failed', 'Signalbox stopped while the call was under way.'],
  restored: [
    'failed',
    'The database was restored, and the action may have been taken in the time that was lost.',
  ],
  did_not_happen: ['failed', 'A person confirmed that the action did not happen.'],
  outcome_unknown: ['expired', 'Nobody confirmed whether the action happened. It was not sent again.'],
  internal_error: ['failed', 'Signalbox hit an internal error. The server log has the cause.'],
  not_permitted: ['policy_conflict', 'The requester may not do this.'],
  tier_ceiling: ['policy_conflict', 'The action is riskier than this use case allows.'],
  data_domain: ['policy_conflict', 'The action reaches data outside this use case.'],
  no_valid_source: [
    'policy_conflict',
    'This use case allows the action only when it rests on a valid document.',
  ],
  over_budget: ['policy_conflict', 'The budget does not cover the work.'],
  rate_limited: ['policy_conflict', 'A rate limit has been reached.'],
  step_limit: ['policy_conflict', 'The plan has more steps than this use case allows.'],
  depth_limit: ['policy_conflict', 'Runs are nested deeper than this use case allows.'],
  too_slow: ['policy_conflict', 'The plan cannot be finished before the deadline.'],
  workflow_required: ['policy_conflict', 'This use case runs only its stored workflows.'],
  stopped: ['policy_conflict', 'A stop switch forbids the call.'],
  tool_changed: ['policy_conflict', 'The tool has changed on its server since its version was pinned.'],
  precondition: ['policy_conflict', 'A precondition of the tool is not met.'],
  dry_run: ['policy_conflict', 'A dry run sends no calls.'],
  end_state_forbidden: ['policy_conflict', 'This use case does not allow the way the run would have ended.'],
  deadline: ['expired', 'The run used up its time.'],
  review_expired: ['expired', 'Nobody reviewed the action in time, so it was not taken.'],
  approval_expired: ['expired', 'The approval lapsed before the action could be taken.'],
  approval_void: ['refused', 'The approver no longer has the authority to approve this.'],
  input_expired: ['expired', 'The requester did not reply in time.'],
  pause_expired: ['expired', 'The run was left paused for too long.'],
  cancelled: ['cancelled', 'Cancelled.'],
  erased: ['cancelled', 'A restore brought it back unfinished after its content had been erased.'],
} as const satisfies Record<string, readonly [EndState, string]>;

export type Reason = keyof typeof REASONS;
export const reasonSchema = z.enum(Object.keys(REASONS) as [Reason, ...Reason[]]);

export const endStateOf = (reason: Reason): EndState => REASONS[reason][0];
export const describeReason = (reason: Reason): string => REASONS[reason][1];
